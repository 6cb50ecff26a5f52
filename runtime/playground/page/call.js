// Shows one call as it goes: its progress, its pauses, and how it ended.

import { fill, h, messageOf, whenChanged } from "../ui/dom.js";
import {
  badge,
  button,
  clock,
  copyButton,
  duration,
  facts,
  jsonBlock,
  notice,
  section,
  tabs,
  textBlock,
} from "../ui/widgets.js";
import { linkTo } from "./app.js";
import { mediaView } from "./media.js";
import { pauseList } from "./pause.js";

/** @typedef {import("./app.js").App} App */
/** @typedef {import("./app.js").Call} Call */

/** @type {Record<string, [string, import("../ui/widgets.js").Tone]>} */
const states = {
  ok: ["Succeeded", "good"],
  running: ["Running", "info"],
  paused: ["Waiting for you", "warn"],
  pending: ["Waiting for its client", "warn"],
  cancelled: ["Cancelled", ""],
  denied: ["Denied", "warn"],
  bad_arguments: ["Bad arguments", "bad"],
  unknown_tool: ["Unknown tool", "bad"],
  not_found: ["Not found", "bad"],
  timeout: ["Timed out", "bad"],
  panic: ["Panicked", "bad"],
  failed: ["Failed", "bad"],
};

/** @param {string} state */
export const stateWords = (state) => states[state]?.[0] ?? state;

/** @param {string} state */
export const stateBadge = (state) => badge(stateWords(state), states[state]?.[1]);

/** @param {{state: string}} call */
export const isOpen = ({ state }) => state === "running" || state === "paused";

/**
 * @param {App} app
 * @param {boolean} whole whether to show what was called too, with the means to repeat it
 * @param {(call: Call) => void} [onState] is told when the call comes into another state
 */
export function callPanel(app, whole, onState) {
  const element = h("div", { class: "stack" });
  const head = h("div", { class: "line spread" });
  const body = h("div", { class: "stack" });
  const card = h("div", { class: "card" }, head, body);
  const headChanged = whenChanged();
  const trouble = h("div", { class: "stack" });
  const pauses = pauseList(app);
  const choice = {};
  let id = "";
  let isLoading = false;
  /** @type {Call | undefined} */
  let shown;

  /** @param {Call} call */
  function draw(call) {
    if (call.id !== id || (shown?.id === id && shown.revision > call.revision)) return;
    if (call.id !== shown?.id || call.state !== shown.state || call.text !== shown.text) onState?.(call);
    shown = call;
    // The buttons stay while progress comes in, or a click could fall between two drawings.
    headChanged([call.id, call.state, call.cached], () => fill(head, heading(call)));
    fill(body, details(call, whole, choice));
    if (!card.parentNode) fill(element, trouble, pauses.element, card);
  }

  /** @param {Call} call */
  function heading(call) {
    const actions = [
      isOpen(call) && button("Cancel", () => act("cancel"), "danger"),
      whole && !isOpen(call) && button("Run again", () => act("again"), "primary"),
      whole && button("Edit in Try", () => handOver(app, call)),
    ];
    const name = whole ? h("h2", { class: "mono" }, call.tool) : h("h3", {}, "Result");
    const title = h("div", { class: "line" }, name, stateBadge(call.state), call.cached && badge("Cache hit", "info"));
    return [title, h("div", { class: "line" }, actions)];
  }

  /** @param {"cancel" | "again"} verb */
  async function act(verb) {
    try {
      /** @type {Call} */
      const call = await app.request(`calls/${id}/${verb}`, {});
      if (verb === "again") location.hash = linkTo("calls", call.id);
    } catch (error) {
      fill(trouble, notice("bad", messageOf(error)));
    }
  }

  /** Loads the call again if the state has news of it. */
  async function update() {
    pauses.show(app.state.pauses.filter((pause) => pause.call === id));
    const latest = app.state.calls.find((call) => call.id === id);
    if (isLoading || !latest || (shown?.id === id && shown.revision >= latest.revision)) return;
    isLoading = true;
    try {
      draw(await app.request(`calls/${id}`));
    } catch (error) {
      fill(trouble, notice("bad", messageOf(error)));
      return;
    } finally {
      isLoading = false;
    }
    update();
  }

  /** @param {string | Call} call or its id */
  function show(call) {
    const next = typeof call === "string" ? call : call.id;
    if (next !== id) fill(trouble);
    id = next;
    if (typeof call !== "string") draw(call);
    update();
  }

  return { element, show, update };
}

/**
 * @param {App} app
 * @param {Call} call
 */
function handOver(app, call) {
  app.handedArgs.set(call.tool, call.args.replaceAll(':"***"', ':""')); // a secret must be typed again
  location.hash = linkTo("try", call.tool);
}

/**
 * @param {Call} call
 * @param {boolean} whole
 * @param {{name?: string}} choice
 */
function details(call, whole, choice) {
  const { command, test } = call;
  // A process that ends in the middle of a call reports no count.
  const isCounted = call.state !== "cancelled" && (call.state !== "failed" || call.attempts > 0);
  return [
    facts([
      ["Started", clock(call.started)],
      ["Time", !isOpen(call) && duration(call.millis)],
      ["Attempts", !isOpen(call) && isCounted && String(call.attempts)],
      ["From", whole && call.from],
    ]),
    call.state === "running" && progress(call),
    whole && call.args !== "{}" && section("Arguments", jsonBlock(call.args)),
    call.edited && section("Arguments as approved", jsonBlock(call.edited)),
    call.partial && notice("warn", `This is only a part: ${call.partial}`),
    !isOpen(call) && result(call, choice),
    call.output && section("Output", textBlock(call.output)),
    call.stack && section("Stack", textBlock(call.stack)),
    !isOpen(call) &&
      (command || test) &&
      h(
        "div",
        { class: "line" },
        command && copyButton("Copy as a command", () => command),
        test && copyButton("Copy as a Go test", () => test),
      ),
  ];
}

/** @param {Call} call */
function progress({ progress: report = { done: 0, total: 0, message: "" } }) {
  const { done, total, message } = report;
  const bar = h("progress", {
    "aria-label": "Progress",
    max: total > 0 && String(total),
    value: total > 0 && String(done),
  });
  const words = [total > 0 ? `${done} of ${total}` : done > 0 && String(done), message].filter(Boolean).join(" · ");
  return h("div", { class: "section" }, bar, words && h("p", { class: "prose muted" }, words));
}

/**
 * @param {Call} call
 * @param {{name?: string}} choice
 */
function result({ text, json, media = [] }, choice) {
  const reads = { name: "What the model reads", draw: () => textBlock(text) };
  if (json === undefined) return section(reads.name, reads.draw());
  const asJSON = { name: "JSON", draw: () => jsonBlock(json) };
  const pages = /^[[{]/.test(json) ? [asJSON, reads] : [reads, asJSON];
  return tabs(
    "Result",
    media.length > 0 ? [{ name: "Media", draw: () => media.map(mediaView) }, ...pages] : pages,
    choice,
  );
}
