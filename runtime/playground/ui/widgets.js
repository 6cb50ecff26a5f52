// The small parts that pages are made of. style.css gives them their looks.

import { announce, fill, h, newID } from "./dom.js";
import { indent, tokens } from "./json.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {"" | "good" | "bad" | "warn" | "info"} Tone */

/**
 * @param {string} label
 * @param {() => void} act
 * @param {"" | "primary" | "danger" | "quiet"} [look]
 */
export const button = (label, act, look = "") =>
  h("button", { type: "button", class: `button ${look}`, "data-key": label, onclick: act }, label);

/**
 * @param {string} text
 * @param {Tone} [tone]
 */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/**
 * @param {Tone} tone
 * @param {...Child} content
 */
export const notice = (tone, ...content) =>
  h("div", { class: `notice ${tone}`, role: tone === "bad" && "alert" }, content);

/**
 * Returns what stands in for content that there is none of.
 * @param {string} title
 * @param {...Child} advice
 */
export const empty = (title, ...advice) => h("div", { class: "empty" }, h("h2", {}, title), h("p", {}, advice));

/** @param {string} text */
export const loading = (text) => h("div", { class: "empty" }, h("span", { class: "spinner" }), h("p", {}, text));

/**
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
export const section = (title, ...content) => h("section", { class: "section" }, h("h3", {}, title), ...content);

/**
 * Returns labelled values in a row. Those with no value are left out.
 * @param {[string, Child][]} pairs
 */
export const facts = (pairs) =>
  h(
    "dl",
    { class: "facts" },
    pairs.map(([name, value]) => value && h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );

/**
 * @param {string} label
 * @param {() => string} text
 */
export function copyButton(label, text) {
  const element = button(label, async () => {
    const outcome = await navigator.clipboard.writeText(text()).then(
      () => "Copied",
      () => "Could not copy",
    );
    announce(outcome);
    element.style.minWidth = `${element.offsetWidth}px`;
    element.textContent = outcome;
    setTimeout(() => fill(element, label), 1500);
  });
  return element;
}

// Beyond these lengths, a browser would take seconds to colour a text or to lay it out.
const longestColoured = 50_000;
const longestShown = 200_000;

/** @param {string} text */
export function textBlock(text) {
  const block = h("pre", { class: "code", tabindex: "0" }, text.slice(0, longestShown));
  if (text.length > longestShown) {
    const more = `Show all ${text.length.toLocaleString()} characters`;
    block.append(
      "…\n",
      button(more, () => fill(block, text)),
    );
  }
  return block;
}

/**
 * Shows JSON indented and coloured, with its numbers as they are written. Other text is shown as it is.
 * @param {string} json
 */
export function jsonBlock(json) {
  const text = indent(json);
  if (text.length > longestColoured) return textBlock(text);
  const parts = tokens(text).map((token, i, all) => {
    if (token.startsWith('"')) return h("span", { class: all[i + 1] === ":" ? "key" : "string" }, token);
    return /^[-\w]/.test(token) ? h("span", { class: "literal" }, token) : token;
  });
  return h("pre", { class: "code", tabindex: "0" }, parts);
}

/**
 * Returns tabs, of which one at a time is drawn. The arrow keys move between them.
 * @param {string} label
 * @param {{name: string, mark?: Child, draw: () => Child | Child[]}[]} pages
 * @param {{name?: string}} choice holds the name of the chosen tab, from one drawing to the next
 */
export function tabs(label, pages, choice) {
  const panel = h("div", { role: "tabpanel", id: newID(), class: "stack" });
  const heads = pages.map((page, i) => {
    const attributes = { type: "button", role: "tab", id: newID(), "aria-controls": panel.id, "data-key": page.name };
    return h("button", { ...attributes, onclick: () => choose(i) }, page.name, page.mark);
  });
  let shown = 0;
  /** @param {number} index */
  function show(index) {
    shown = index;
    heads.forEach((head, i) => {
      head.setAttribute("aria-selected", String(i === index));
      head.tabIndex = i === index ? 0 : -1;
    });
    panel.setAttribute("aria-labelledby", heads[index]?.id ?? "");
    fill(panel, pages[index]?.draw());
  }
  /** @param {number} index */
  function choose(index) {
    choice.name = pages[index]?.name;
    show(index);
    heads[index]?.focus();
  }
  const list = h("div", { role: "tablist", "aria-label": label }, heads);
  list.addEventListener("keydown", (event) => {
    const target = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    choose((target + pages.length) % pages.length);
  });
  const chosen = pages.findIndex((page) => page.name === choice.name);
  show(Math.max(chosen, 0));
  return h("div", { class: "tabs" }, list, panel);
}

/**
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} millis */
export const duration = (millis) =>
  millis < 1000 ? `${millis.toFixed(millis < 10 ? 1 : 0)} ms` : `${(millis / 1000).toFixed(1)} s`;

/** @param {string} time */
export const clock = (time) => new Date(time).toLocaleTimeString();
