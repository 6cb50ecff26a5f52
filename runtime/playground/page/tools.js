// The screen Tools: what each tool is, and what each provider gets of it.

import { fill, h, messageOf, whenChanged } from "../ui/dom.js";
import { Schema } from "../ui/schema.js";
import { badge, copyButton, count, facts, jsonBlock, loading, notice, section, tabs } from "../ui/widgets.js";
import { linkTo } from "./app.js";
import { picker, toolHeading } from "./picker.js";

/** @typedef {import("./app.js").Tool} Tool */
/** @typedef {import("./app.js").Provider} Provider */

/** @type {import("./app.js").Screen} */
export default {
  title: "Tools",
  mount(root, app) {
    const about = h("div", { class: "card" });
    const providers = h("div", { class: "card" });
    const choose = picker(root, app, "tools", h("div", { class: "pane" }, about, providers));
    const changed = whenChanged();
    const choice = {};
    let latest = 0;

    /** @param {Tool} tool */
    async function drawProviders(tool) {
      const turn = ++latest;
      if (providers.dataset.tool !== tool.name) fill(providers, loading("Loading the definitions…"));
      providers.dataset.tool = tool.name;
      const content = await app.request(`providers?tool=${encodeURIComponent(tool.name)}`).then(
        (/** @type {Provider[]} */ all) => tabs("Providers", all.map(providerPage), choice),
        (error) => notice("bad", messageOf(error)),
      );
      if (turn === latest) fill(providers, section("What each provider gets", content));
    }

    return (name) => {
      const tool = choose(name);
      if (!tool) return;
      changed([tool.name, app.buildKey, app.link], () => {
        fill(about, describe(tool));
        providers.hidden = tool.kind !== "tool";
        if (!providers.hidden && app.link === "connected") drawProviders(tool);
      });
    };
  },
};

/** @param {Tool} tool */
function describe(tool) {
  const rows = Schema.parse(tool.schema).properties.map(({ name, schema, required }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("code", {}, name)),
      h("td", { class: "muted" }, schema.summary, !required && ", optional"),
      h("td", { class: "prose" }, schema.text("description")),
    ),
  );
  return [
    toolHeading(tool, h("a", { class: "button primary", href: linkTo("try", tool.name), "data-key": "try" }, "Try it")),
    h("p", { class: "prose" }, tool.description),
    facts([
      ["Title", tool.title],
      ["URI", tool.uri && h("code", {}, tool.uri)],
      ["Source", tool.position && h("code", {}, tool.position)],
      ["Cost in each request", tool.kind === "tool" && `about ${count(tool.tokens, "token")}`],
    ]),
    rows.length > 0 && section("Arguments", h("table", { class: "table" }, h("tbody", {}, rows))),
  ];
}

/** @param {Provider} provider */
function providerPage({ name, definition, problems }) {
  const tone = definition ? "warn" : "bad";
  return {
    name,
    mark: problems.length > 0 && badge(String(problems.length), tone),
    draw: () => [
      ...problems.map((problem) => notice(tone, problem)),
      definition && jsonBlock(definition),
      definition &&
        h(
          "div",
          { class: "line" },
          copyButton("Copy the definition", () => definition),
        ),
    ],
  };
}
