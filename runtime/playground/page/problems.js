// The screen Problems: the generator's mistakes and the compiler's errors, at their source lines.

import { fill, h, whenChanged } from "../ui/dom.js";
import { badge, empty, loading } from "../ui/widgets.js";

/** @type {import("./app.js").Screen} */
export default {
  title: "Problems",
  badge: ({ state }) => ({ count: state.problems.length, tone: state.failed ? "bad" : "warn" }),
  mount(root, app) {
    const changed = whenChanged();
    return () => {
      const { problems, build } = app.state;
      changed([problems, !build], () => {
        const none = build
          ? empty("No problems", "The tools that run are those of the last save.")
          : loading("Building the tools…");
        fill(root, h("div", { class: "pane narrow" }, problems.length > 0 ? problems.map(card) : none));
      });
    };
  },
};

/** @param {import("./app.js").Problem} problem */
function card({ file, line, column, message, warning, lines }) {
  const source = lines?.map(({ number, text, marked }) =>
    h(
      "span",
      { class: number === line ? `source-line at ${warning ? "warn" : "bad"}` : "source-line" },
      h("span", { class: "source-number" }, String(number)),
      h("span", {}, text, marked && h("mark", {}, marked)),
    ),
  );
  const position = [file, line, column].filter(Boolean).join(":");
  return h(
    "article",
    { class: "card problem" },
    h(
      "div",
      { class: "line" },
      warning ? badge("Warning", "warn") : badge("Error", "bad"),
      position && h("code", { class: "prose" }, position),
    ),
    h("p", { class: "prose" }, message),
    source && h("pre", { class: "code source" }, source),
  );
}
