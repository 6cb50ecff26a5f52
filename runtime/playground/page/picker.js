// The searchable list of tools, beside the screens that are about one tool.

import { fill, h, whenChanged } from "../ui/dom.js";
import { badge, button, count, empty, loading } from "../ui/widgets.js";
import { linkTo } from "./app.js";

/** @typedef {import("./app.js").App} App */
/** @typedef {import("./app.js").Tool} Tool */

// The list draws so many rows at a time, which keeps each keystroke of a search quick.
const pageSize = 100;

/**
 * Lets the arrow keys move through a list of links, and open each.
 * @param {HTMLElement} list
 */
export function followArrows(list) {
  list.addEventListener("keydown", (event) => {
    const links = [...list.querySelectorAll("a")];
    const at = links.findIndex((link) => link.matches(":focus"));
    const next = links[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 }[event.key] ?? -1];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  });
}

/**
 * Marks the link with a key as the chosen one. The tab key stops only there, or at the first.
 * @param {HTMLElement} list
 * @param {string} key
 */
export function markChosen(list, key) {
  const links = [...list.querySelectorAll("a")];
  const chosen = links.find((link) => link.dataset.key === key);
  for (const link of links) {
    link.ariaCurrent = link === chosen ? "true" : null;
    link.tabIndex = link === (chosen ?? links[0]) ? 0 : -1;
  }
}

/**
 * Returns the tools that have every word, those with most of them in their name first.
 * @param {Tool[]} tools
 * @param {string} query
 */
function search(tools, query) {
  const words = query.toLowerCase().split(/\s+/);
  const inName = (/** @type {Tool} */ tool) => words.filter((word) => tool.name.toLowerCase().includes(word)).length;
  return tools
    .filter((tool) => {
      const text = [tool.name, tool.title, tool.description, ...tool.policies].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .sort((a, b) => inName(b) - inName(a));
}

/**
 * Fills root with the list and a pane beside it. The function that it returns takes a name, and returns the tool to show in the pane.
 * @param {HTMLElement} root
 * @param {App} app
 * @param {string} screen which the links lead to
 * @param {HTMLElement} pane
 */
export function picker(root, app, screen, pane) {
  const query = h("input", {
    type: "search",
    placeholder: "Search tools",
    "aria-keyshortcuts": "/",
    "aria-label": "Search tools",
    oninput: () => {
      shown = pageSize;
      drawList();
    },
  });
  const list = h("ul", { class: "list" });
  const total = h("p", { class: "side-foot", role: "status" });
  const missing = h("div", { class: "pane" });
  const side = h(
    "aside",
    { class: "side", "aria-label": "Tools" },
    h("div", { class: "side-head" }, query),
    list,
    total,
  );
  fill(root, h("div", { class: "split" }, side, pane, missing));
  followArrows(list);
  query.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    list.querySelector("a")?.focus();
    list.querySelector("a")?.click();
  });
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
    if (event.key !== "/" || isTyping || !query.checkVisibility()) return;
    event.preventDefault();
    query.focus();
    query.select();
  });

  let shown = pageSize;
  function showMore() {
    shown += pageSize;
    drawList();
    list.querySelectorAll("a")[shown - pageSize]?.focus();
  }

  function drawList() {
    const found = search([...app.tools.values()], query.value);
    const rows = found.slice(0, shown).map((tool) => {
      const head = h(
        "span",
        { class: "entry-head" },
        h("code", {}, tool.name),
        tool.kind !== "tool" && badge(tool.kind),
      );
      const about = h("span", { class: "entry-about" }, gist(tool));
      return h("li", {}, h("a", { href: linkTo(screen, tool.name), "data-key": tool.name }, head, about));
    });
    const more = found.length > shown && h("li", { class: "list-none" }, button("Show more", showMore));
    fill(
      list,
      rows,
      more,
      rows.length === 0 && app.tools.size > 0 && h("li", { class: "list-none" }, "No tool matches."),
    );
    markChosen(list, app.chosenTool);
    const tokens = found.reduce((sum, tool) => sum + tool.tokens, 0);
    const part = found.length < app.tools.size ? `${found.length.toLocaleString()} of ` : "";
    total.textContent = `${part}${count(app.tools.size, "tool")} · about ${count(tokens, "token")}`;
  }

  const changes = { list: whenChanged(), chosen: whenChanged() };
  return (/** @type {string} */ name) => {
    app.chosenTool = name || (app.tools.has(app.chosenTool) ? app.chosenTool : ([...app.tools.keys()][0] ?? ""));
    const tool = app.tools.get(app.chosenTool);
    changes.list(app.buildKey, drawList);
    changes.chosen([app.chosenTool, app.buildKey, app.state.building], () => {
      markChosen(list, app.chosenTool);
      fill(missing, !tool && absence(app));
    });
    side.hidden = app.tools.size === 0;
    pane.hidden = !tool;
    missing.hidden = !pane.hidden;
    return tool;
  };
}

/**
 * Returns the start of a description, without the name with which a Go comment begins.
 * @param {Tool} tool
 */
function gist({ name, description }) {
  const text = description.startsWith(`${name} `) ? description.slice(name.length + 1) : description;
  return text.slice(0, 100);
}

/** @param {App} app */
function absence({ state, tools, chosenTool }) {
  if (!state.build) {
    return state.building ? loading("Building the tools…") : empty("No good build yet", "Mend the problems and save.");
  }
  if (tools.size > 0)
    return empty(`There is no tool named ${chosenTool}`, "It may have been renamed. Choose one from the list.");
  return empty("No tools yet", "Add one and save, and it appears here.");
}

/**
 * Returns a tool's name with its policies.
 * @param {Tool} tool
 * @param {import("../ui/dom.js").Child} action
 */
export function toolHeading(tool, action) {
  const marks = tool.policies.map((word) =>
    badge(word, /^(approval|external|may_pause|destructive)/.test(word) ? "warn" : "info"),
  );
  const name = h("div", { class: "line" }, h("h2", { class: "mono" }, tool.name), marks);
  return h("div", { class: "line spread" }, name, action);
}
