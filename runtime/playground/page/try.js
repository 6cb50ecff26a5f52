// The screen Try: a form for one tool, beside its last call.

import { announce, fill, h, messageOf, whenChanged } from "../ui/dom.js";
import { Form } from "../ui/form.js";
import { button, empty, notice } from "../ui/widgets.js";
import { callPanel, stateWords } from "./call.js";
import { picker, toolHeading } from "./picker.js";

/** @typedef {import("./app.js").App} App */
/** @typedef {import("./app.js").Tool} Tool */

/** @type {import("./app.js").Screen} */
export default {
  title: "Try",
  mount(root, app) {
    const pane = h("div", { class: "pane" });
    const choose = picker(root, app, "try", pane);
    /** @type {Map<string, ReturnType<typeof workspace>>} by the tool's name, so that what was typed stays */
    const workspaces = new Map();
    return (name) => {
      const tool = choose(name);
      if (!tool) return;
      const space = workspaces.get(tool.name) ?? workspace(app, tool);
      workspaces.set(tool.name, space);
      if (space.element.parentNode !== pane) fill(pane, space.element);
      space.update(tool);
    };
  },
};

/**
 * @param {App} app
 * @param {Tool} first the tool as it is now
 */
function workspace(app, first) {
  const { name } = first;
  const form = new Form("Arguments", first.schema);
  const head = h("div", { class: "stack" });
  const examples = h("div", { class: "line" });
  const trouble = h("div", { class: "stack" });
  const panel = callPanel(app, false, (call) => {
    form.showMistakes(call.state === "bad_arguments" ? call.text : "");
    announce(`${name}: ${stateWords(call.state)}`);
    queueMicrotask(reveal); // once the call is drawn
  });
  fill(
    panel.element,
    h("div", { class: "card" }, empty("No call yet", "Run the tool to see what the model would read.")),
  );

  let isAwaited = false; // nothing has been typed since the last run
  /** In a narrow window the result is below the form, where it could come unseen. */
  function reveal() {
    const isBelow = panel.element.getBoundingClientRect().top >= inputs.getBoundingClientRect().bottom;
    if (isAwaited && isBelow) panel.element.scrollIntoView({ block: "nearest" });
  }

  async function run() {
    isAwaited = true;
    fill(trouble);
    try {
      panel.show(await app.request("calls", { tool: name, args: form.text }));
    } catch (error) {
      fill(trouble, notice("bad", `The call was not made: ${messageOf(error)}`));
    }
  }

  const keys = h("kbd", { class: "muted" }, navigator.userAgent.includes("Mac") ? "⌘ Enter" : "Ctrl+Enter");
  const actions = h(
    "div",
    { class: "line spread actions" },
    h("div", { class: "line" }, button("Run", run, "primary"), keys),
    examples,
  );
  const inputs = h("div", { class: "card" }, form.element, trouble, actions);
  inputs.addEventListener("input", () => {
    isAwaited = false;
  });
  inputs.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    event.preventDefault();
    run();
  });

  const changed = whenChanged();
  return {
    element: h("div", { class: "stack" }, head, h("div", { class: "columns" }, inputs, panel.element)),
    /** @param {Tool} tool */
    update(tool) {
      changed(tool, () => {
        fill(head, toolHeading(tool, null), h("p", { class: "prose muted" }, tool.description));
        form.setSchema(tool.schema);
        const buttons = tool.examples.map((example, i) =>
          button(`Example ${i + 1}`, () => {
            form.text = example;
          }),
        );
        fill(examples, buttons);
      });
      const handed = app.handedArgs.get(name);
      if (handed !== undefined) form.text = handed;
      app.handedArgs.delete(name);
      panel.update();
    },
  };
}
