// Draws a flow: its nodes in rows from top to bottom, over lines that follow wherever the browser has put them.

import { fill, h } from "../ui/dom.js";
import { badge, clock } from "../ui/widgets.js";

/**
 * These repeat the types of package flow.
 * @typedef {{to: number, label?: string, on_error?: boolean}} Edge
 * @typedef {{name: string, display_name?: string, kind?: string, edges?: Edge[], body?: FlowNode[]}} FlowNode
 * @typedef {{path: string, state: string, error?: string, retries?: number, until?: string}} Step
 */

/** @type {Record<string, [string, import("../ui/widgets.js").Tone]>} the most pressing first */
export const states = {
  failed: ["Failed", "bad"],
  paused: ["Waiting for you", "warn"],
  running: ["Running", "info"],
  sleeping: ["Sleeping", "info"],
  aborted: ["Aborted", ""],
  done: ["Done", "good"],
  skipped: ["Skipped", ""],
};

/**
 * Returns each node's row: one below the lowest that leads to it.
 * @param {FlowNode[]} nodes
 */
function depthsOf(nodes) {
  const depths = nodes.map(() => 0);
  const unmet = nodes.map(() => 0);
  for (const { to } of nodes.flatMap((node) => node.edges ?? [])) unmet[to] = (unmet[to] ?? 0) + 1;
  const ready = [...nodes.keys()].filter((i) => unmet[i] === 0);
  for (const from of ready) {
    for (const { to } of nodes[from]?.edges ?? []) {
      depths[to] = Math.max(depths[to] ?? 0, (depths[from] ?? 0) + 1);
      unmet[to] = (unmet[to] ?? 0) - 1;
      if (unmet[to] === 0) ready.push(to);
    }
  }
  return depths;
}

/**
 * Returns the state of a node from its steps, of which one in a body has one for each pass.
 * @param {Step[]} steps
 */
function summary(steps) {
  const state = Object.keys(states).find((name) => steps.some((step) => step.state === name)) ?? "";
  const step = steps.find((other) => other.state === state);
  const done = steps.filter((other) => other.state === "done").length;
  const notes = [
    steps.length > 1 && `${done} of ${steps.length} done`,
    step?.state === "sleeping" && step.until && `until ${clock(step.until)}`,
    step?.retries && `retries: ${step.retries}`,
    step?.error,
  ];
  return { state, note: notes.filter(Boolean).join(" · ") };
}

/** @param {string} tag */
const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

/**
 * @param {FlowNode[]} nodes
 * @param {boolean} [isBody] leaves out the words at its two ends
 * @returns {{element: HTMLElement, show: (steps: Step[], isRunning: boolean) => void}}
 */
export function graph(nodes, isBody = false) {
  const depths = depthsOf(nodes);
  /** @type {HTMLElement[]} the even ones hold nodes, and those between them the labels of edges */
  const rows = Array.from({ length: 2 * Math.max(...depths) + 1 }, () => h("div", { class: "flow-row" }));
  const boxes = nodes.map((node) => {
    const status = h("div", { class: "flow-status" });
    const body = node.body && graph(node.body, true);
    const name = node.display_name || node.name;
    const next = (node.edges ?? []).map(({ to }) => nodes[to]?.display_name || nodes[to]?.name).join(", ");
    const element = node.kind
      ? h(
          "div",
          { class: "flow-node", role: "group", "aria-label": `${name}, which leads to ${next}` },
          h(
            "div",
            { class: "line" },
            h("strong", {}, name),
            h("span", { class: "muted" }, node.kind.replace("_", " ")),
          ),
          status,
          body?.element,
        )
      : h("div", { class: "flow-end" }, !isBody && name);
    return { element, status, body };
  });

  // An edge has a place of its own in each row that it crosses, so that it goes round the nodes there.
  /** @type {{stops: HTMLElement[], path: SVGElement}[]} */
  const routes = [];
  /** @type {Set<number>} */
  const placed = new Set();
  /** @param {number} from */
  function place(from) {
    const [box, row] = [boxes[from], 2 * (depths[from] ?? 0)];
    if (!box || placed.has(from)) return;
    placed.add(from);
    rows[row]?.append(box.element);
    for (const edge of nodes[from]?.edges ?? []) {
      const label = edge.on_error ? "on error" : edge.label;
      const stops = rows.slice(row + 1, 2 * (depths[edge.to] ?? 0)).map((crossed, i) => {
        const stop = i === 0 && label ? h("code", { class: "flow-label" }, label) : h("span", { class: "flow-way" });
        return crossed.appendChild(stop);
      });
      const path = svg("path");
      path.classList.toggle("on-error", edge.on_error === true);
      routes.push({ stops: [box.element, ...stops, boxes[edge.to]?.element ?? box.element], path });
      place(edge.to);
    }
  }
  for (const i of nodes.keys()) place(i);

  const lines = svg("svg");
  lines.setAttribute("aria-hidden", "true");
  lines.append(...routes.map(({ path }) => path));
  const element = h("div", { class: "flow-graph" }, lines, rows);
  const observer = new ResizeObserver(() => {
    for (const { stops, path } of routes) path.setAttribute("d", course(stops));
  });
  for (const watched of [element, ...boxes.map((box) => box.element)]) observer.observe(watched);

  /**
   * @param {Step[]} steps
   * @param {boolean} isRunning
   */
  function show(steps, isRunning) {
    const byName = Map.groupBy(steps, ({ path }) => path.slice(path.lastIndexOf("].") + 1).replace(/^\./, ""));
    const known = nodes.map((node) => summary(byName.get(node.name) ?? []));
    /** @param {number} i */
    const hasEnded = (i) => i === 0 || ["done", "skipped", "failed"].includes(known[i]?.state ?? "");
    for (const [i, { element: box, status, body }] of boxes.entries()) {
      // A node has no step before its first checkpoint, and runs as soon as those before it have ended.
      const isDue = nodes.every((other, from) => hasEnded(from) || !other.edges?.some(({ to }) => to === i));
      const state = known[i]?.state || (isRunning && isDue ? "running" : "");
      const [words, tone] = states[state] ?? [];
      box.dataset.state = state;
      fill(status, words && badge(words, tone), known[i]?.note && h("span", { class: "muted" }, known[i].note));
      body?.show(steps, state === "running");
    }
  }
  return { element, show };
}

/**
 * Returns the path of an arrow from the bottom of the first stop, through the others, to the top of the last.
 * @param {HTMLElement[]} stops
 */
function course(stops) {
  const points = stops.map((stop) => ({
    x: stop.offsetLeft + stop.offsetWidth / 2,
    top: stop.offsetTop,
    bottom: stop.offsetTop + stop.offsetHeight,
  }));
  // A bend in a row that holds nothing would only make the line waver.
  const needed = points.filter(({ top, bottom }) => bottom > top);
  const parts = needed.map(({ x, top, bottom }, i) => {
    const before = needed[i - 1];
    if (!before) return `M${x},${bottom}`;
    const isLast = i === needed.length - 1;
    const end = isLast ? top - 6 : top;
    const middle = (before.bottom + end) / 2;
    const curve = `C${before.x},${middle} ${x},${middle} ${x},${end}`;
    return isLast ? `${curve} V${top - 1} m-4,-5 l4,5 l4,-5` : `${curve} V${bottom}`;
  });
  return parts.join(" ");
}
