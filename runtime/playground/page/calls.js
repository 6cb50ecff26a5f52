// The screen Calls: the latest calls, from the page and from MCP clients.

import { fill, h, whenChanged } from "../ui/dom.js";
import { clock, count, duration, empty } from "../ui/widgets.js";
import { linkTo } from "./app.js";
import { callPanel, isOpen, stateBadge } from "./call.js";
import { followArrows, markChosen } from "./picker.js";

/** @type {import("./app.js").Screen} */
export default {
  title: "Calls",
  badge: (app) => ({ count: app.state.calls.length, tone: "" }),
  mount(root, app) {
    const list = h("ul", { class: "list" });
    const panel = callPanel(app, true);
    const gone = empty("That call is not kept", "The page keeps the latest calls, until the command ends.");
    const split = h(
      "div",
      { class: "split" },
      h("aside", { class: "side wide", "aria-label": "Calls" }, list),
      h("div", { class: "pane" }, panel.element, gone),
    );
    const none = empty(
      "No calls yet",
      "Try a tool, or connect an MCP client to ",
      h("code", {}, `${location.origin}/mcp`),
      " with the token that the command printed.",
    );
    fill(root, split, none);
    followArrows(list);
    const changed = whenChanged();
    return (id) => {
      const { calls } = app.state;
      const chosen = id || (calls[0]?.id ?? "");
      changed(
        calls.map((call) => ({ ...call, revision: 0 })),
        () => fill(list, calls.map(entry)),
      );
      markChosen(list, chosen);
      split.hidden = calls.length === 0;
      none.hidden = !split.hidden;
      gone.hidden = calls.some((call) => call.id === chosen);
      panel.element.hidden = !gone.hidden;
      panel.show(chosen);
    };
  },
};

/** @param {import("./app.js").CallSummary} call */
function entry(call) {
  const words = [
    clock(call.started),
    call.from,
    !isOpen(call) && duration(call.millis),
    call.attempts > 1 && count(call.attempts, "attempt"),
    call.cached && "cache hit",
  ];
  const head = h("span", { class: "entry-head" }, h("code", {}, call.tool), stateBadge(call.state));
  const about = h("span", { class: "entry-about" }, words.filter(Boolean).join(" · "));
  return h("li", {}, h("a", { href: linkTo("calls", call.id), "data-key": call.id }, head, about));
}
