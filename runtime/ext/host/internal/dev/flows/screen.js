// The screen Flows: each flow as a graph, with a form that runs it and the state of a run.

import { cardList } from "../inbox/card.js";
import { keepFresh } from "../inbox/client.js";
import { client } from "../inbox/screen.js";
import { linkTo } from "../page/app.js";
import { announce, fill, h, messageOf, whenChanged } from "../ui/dom.js";
import { Form } from "../ui/form.js";
import { badge, button, empty, jsonBlock, loading, notice, section } from "../ui/widgets.js";
import { graph, states } from "./graph.js";

/**
 * These repeat the types of flows.go.
 * @typedef {{name: string, description: string, schema: string, nodes: import("./graph.js").FlowNode[], runs: string[]}} Flow
 * @typedef {{id: string, state: string, steps: import("./graph.js").Step[], output?: string, error?: string}} Run
 */

document.head.append(h("link", { rel: "stylesheet", href: "flows/flows.css" }));

/**
 * Returns the view of one flow, which keeps what was typed while the file changes.
 * @param {import("../page/app.js").App} app
 * @param {Flow} first
 * @param {() => void} refresh
 */
function flowView(app, { name, schema }, refresh) {
  const form = new Form("Input", schema);
  const about = h("p", { class: "prose muted" });
  const drawing = h("div", { class: "card flow-drawing", tabindex: "0", role: "group", "aria-label": "Graph" });
  const trouble = h("div", { class: "stack" });
  const result = h("div", { class: "stack" });
  const cards = cardList(client, refresh);
  const runs = h("select", { "aria-label": "Which run", hidden: true });
  let chosen = "";
  runs.addEventListener("change", () => {
    chosen = runs.value;
    refresh();
  });
  let shown = graph([{ name: "start" }]);

  /**
   * @param {string} path
   * @param {object} body
   */
  async function act(path, body) {
    fill(trouble);
    try {
      const answer = await app.request(`flows/${path}`, body);
      if (typeof answer === "string") chosen = answer;
    } catch (error) {
      fill(trouble, notice("bad", messageOf(error)));
    }
    refresh();
  }

  /** @param {Run} run */
  function runCard({ id, state, output, error }) {
    const [words, tone] = states[state] ?? ["Did not start", "bad"];
    const path = `runs/${encodeURIComponent(id)}`;
    announce(`${name}: ${words}`);
    form.showMistakes(state ? "" : (error ?? "").replace(/^.*invalid \w+: /, ""));
    return h(
      "div",
      { class: "card" },
      h(
        "div",
        { class: "line spread" },
        h("div", { class: "line" }, h("h3", {}, "Run"), h("code", { class: "muted" }, id), badge(words, tone)),
        state === "failed" && button("Retry", () => act(`${path}/retry`, {})),
        ["running", "paused"].includes(state) && button("Abort", () => act(`${path}/abort`, {}), "danger"),
      ),
      error && state !== "aborted" && notice("bad", error),
      output && section("Output", jsonBlock(output)),
    );
  }

  const parts = { graph: whenChanged(), runs: whenChanged(), steps: whenChanged(), result: whenChanged() };
  /** @param {Flow} flow */
  async function update(flow) {
    form.setSchema(flow.schema);
    parts.graph([flow.nodes, flow.description], () => {
      about.textContent = flow.description;
      shown = graph(flow.nodes);
      fill(drawing, shown.element);
    });
    chosen ||= flow.runs[0] ?? "";
    parts.runs([flow.runs, chosen], () => {
      runs.hidden = flow.runs.length < 2;
      const options = flow.runs.map((id) => h("option", { value: id, selected: id === chosen }, `Run ${id}`));
      fill(runs, options);
    });
    if (!chosen) return;
    /** @type {Run} */
    const run = await app.request(`flows/runs/${encodeURIComponent(chosen)}`);
    parts.steps([flow.nodes, flow.description, run], () => shown.show(run.steps, run.state === "running"));
    parts.result({ ...run, steps: [] }, () => fill(result, runCard(run)));
    const mayWait = run.state === "paused" || run.steps.some(({ state }) => state === "paused");
    /** @type {{items: import("../inbox/client.js").Request[]}} */
    const { items } = mayWait ? await client.list("requests?limit=1000", "requests", 10) : { items: [] };
    const pending = items.filter((request) => request.run === run.id);
    cards.drop((card) => !pending.some(({ id }) => id === card.request.id));
    await cards.show(pending);
  }

  const start = button("Run", () => act("runs", { flow: name, input: form.text || "{}" }), "primary");
  const input = h("div", { class: "card" }, form.element, h("div", { class: "line" }, start));
  const element = h(
    "div",
    { class: "stack" },
    h("div", { class: "line spread flow-head" }, h("div", {}, h("h2", { class: "mono" }, name), about), runs),
    h("div", { class: "columns" }, h("div", { class: "stack" }, input, trouble, result, cards.element), drawing),
  );
  return { element, update };
}

/** @type {import("../page/app.js").Screen} */
export default {
  title: "Flows",
  mount(root, app) {
    let wanted = "";
    /** @type {Map<string, ReturnType<typeof flowView>>} */
    const views = new Map();
    const list = h("ul", { class: "list", "aria-label": "Flows" });
    const side = h("div", { class: "side" }, list);
    const trouble = h("div", { class: "stack" });
    const content = h("div", { class: "screen flow-content" }, loading("Loading…"));
    fill(root, h("div", { class: "split" }, side, h("div", { class: "pane" }, trouble, content)));
    const parts = { list: whenChanged(), content: whenChanged(), trouble: whenChanged(), news: whenChanged() };
    const none = empty("The file has no flows", "Add one under flows, and save.");

    async function load() {
      /** @type {Flow[]} */
      const flows = await app.request("flows/all");
      const flow = flows.find(({ name }) => name === wanted) ?? flows[0];
      side.hidden = !flow;
      parts.list([flows.map(({ name, description }) => [name, description]), flow?.name], () => {
        const entries = flows.map(({ name, description }) => {
          const attributes = {
            href: linkTo("flows", name),
            "data-key": name,
            "aria-current": name === flow?.name && "true",
          };
          const head = h("span", { class: "entry-head" }, h("code", {}, name));
          return h("li", {}, h("a", attributes, head, h("span", { class: "entry-about" }, description)));
        });
        fill(list, entries);
      });
      if (!flow) return parts.content(null, () => fill(content, none));
      const view = views.get(flow.name) ?? flowView(app, flow, refresh);
      views.set(flow.name, view);
      parts.content(flow.name, () => fill(content, view.element));
      await view.update(flow);
    }

    const refresh = keepFresh(root, 500, async () => {
      const failure = await load().then(() => "", messageOf);
      if (failure) content.querySelector(".spinner")?.closest(".empty")?.remove();
      parts.trouble(failure, () => fill(trouble, failure && notice("bad", failure)));
    });
    return (argument) => {
      wanted = argument || wanted;
      parts.news([wanted, app.buildKey], refresh);
    };
  },
};
