// The cards on which a person answers paused calls.

import { fill, h, messageOf } from "../ui/dom.js";
import { Form } from "../ui/form.js";
import { badge, button, jsonBlock, notice, section } from "../ui/widgets.js";

/** @typedef {import("./app.js").App} App */
/** @typedef {import("./app.js").Pause} Pause */
/** @typedef {{approve?: boolean, deny?: boolean, reason?: string, failure?: string, args?: string, input?: string, result?: string}} Answer */

/** @type {Map<string, Answer>} the last answer to each request, for when it was of no use and the request comes again */
const answers = new Map();

/**
 * Returns a list whose cards stay as they are, with what was typed, while others come and go.
 * @param {App} app
 */
export function pauseList(app) {
  const element = h("div", { class: "stack" });
  /** @type {Map<string, HTMLElement>} */
  const cards = new Map();
  /** @param {Pause[]} pauses */
  function show(pauses) {
    for (const [id, card] of cards) {
      if (pauses.some((pause) => pause.id === id)) continue;
      if (card.contains(document.activeElement)) card.closest("main")?.focus();
      card.remove();
      cards.delete(id);
    }
    for (const pause of pauses.filter(({ id }) => !cards.has(id))) {
      cards.set(pause.id, element.appendChild(pauseCard(app, pause)));
    }
  }
  return { element, show };
}

/**
 * @param {App} app
 * @param {Pause} pause
 */
function pauseCard(app, pause) {
  const last = (pause.problem && answers.get(pause.request)) || {};
  const input = pause.inputSchema ? new Form("Your input", pause.inputSchema, last.input) : undefined;
  const result = pause.external ? new Form("Result", pause.resultSchema ?? "", last.result) : undefined;
  /** @type {Form | undefined} */
  let edited;
  const args = h("div", { class: "stack" }, pause.args !== "{}" && section("Arguments", jsonBlock(pause.args)));
  const trouble = h(
    "div",
    { class: "stack" },
    pause.problem && notice("bad", `That answer could not be used: ${pause.problem}`),
  );
  const reason = h("input", {
    type: "text",
    "aria-label": "Reason for the model",
    placeholder: "Reason for the model",
  });
  const editButton = pause.approval && !pause.external && button("Edit", () => edit(pause.args));

  /** @param {string} text */
  function edit(text) {
    edited = new Form("Arguments", pause.argsSchema ?? "", text);
    fill(args, edited.element);
    if (editButton) editButton.hidden = true;
    args.querySelector("button")?.focus();
  }

  /** @param {Answer} answer */
  async function send(answer) {
    answers.set(pause.request, answer);
    try {
      await app.request(`pauses/${pause.id}`, answer);
    } catch (error) {
      fill(trouble, notice("bad", messageOf(error)));
    }
  }

  const accept = () =>
    send({
      approve: pause.approval,
      args: edited?.text,
      input: input && (input.text || "{}"),
      result: result && (result.text || "null"),
    });
  const wants = [pause.approval && "approval", input && "your input", result && "a result"]
    .filter(Boolean)
    .join(" and ");
  const card = h(
    "section",
    { class: "card pause", "aria-label": `${pause.tool} needs ${wants}` },
    h("div", { class: "line" }, h("h2", { class: "mono" }, pause.tool), badge(`Needs ${wants}`, "warn")),
    args,
    input?.element,
    result?.element,
    trouble,
    h(
      "div",
      { class: "line spread" },
      h("div", { class: "line" }, button(pause.approval ? "Approve" : "Send", accept, "primary"), editButton),
      h(
        "div",
        { class: "line refusal" },
        reason,
        result && button("Fail", () => send({ failure: reason.value || "the external work failed" }), "danger"),
        button("Deny", () => send({ deny: true, reason: reason.value }), "danger"),
      ),
    ),
  );
  if (last.args) edit(last.args);
  for (const form of [edited, input, result]) form?.showMistakes(pause.problem ?? "");
  return card;
}
