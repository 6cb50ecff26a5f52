// What surrounds every screen: the navigation, the state of the build, and the choice of theme.

import { fill, h, whenChanged } from "../ui/dom.js";
import { badge, button, clock, count, notice } from "../ui/widgets.js";
import { linkTo } from "./app.js";

/** @typedef {import("./app.js").App} App */

/**
 * Puts the frame around main, and returns the function that brings it up to date.
 * @param {App} app
 * @param {Map<string, import("./app.js").Screen>} screens
 * @param {HTMLElement} main
 */
export function frame(app, screens, main) {
  const brand = h("div", { class: "brand" });
  const nav = h("nav", { "aria-label": "Screens" });
  const status = h("div", { class: "status", role: "status" });
  const banner = h("div", { class: "banner" });
  const skip = button("Skip to the content", () => main.focus());
  skip.classList.add("skip");
  document.body.append(h("header", {}, skip, brand, nav, status, themeButton()), banner, main);

  const parts = { brand: whenChanged(), nav: whenChanged(), status: whenChanged(), banner: whenChanged() };
  return (/** @type {string} */ shown) => {
    const { name, subject, building, failed, build } = app.state;
    document.title = [screens.get(shown)?.title, subject, name].filter(Boolean).join(" · ");
    parts.brand([name, subject], () =>
      fill(
        brand,
        h("img", { src: "ui/icon.svg", alt: "" }),
        h("strong", {}, name || "Playground"),
        h("span", { class: "muted" }, subject),
      ),
    );
    const entries = [...screens].map(([key, screen]) => ({ key, title: screen.title, mark: screen.badge?.(app) }));
    parts.nav([shown, entries], () => {
      const links = entries.map(({ key, title, mark }) =>
        h(
          "a",
          { href: linkTo(key), "data-key": key, "aria-current": key === shown && "page" },
          title,
          mark && mark.count > 0 && badge(mark.count.toLocaleString(), mark.tone),
        ),
      );
      fill(nav, links);
    });
    parts.status([app.link, building, failed, build], () => {
      const [tone, words] = statusOf(app);
      fill(status, h("span", { class: `dot ${tone}` }), words);
    });
    const errors = app.state.problems.filter((problem) => !problem.warning).length;
    parts.banner([app.link, failed, build, errors, shown === "problems"], () =>
      fill(banner, bannerOf(app, errors, shown)),
    );
  };
}

/**
 * @param {App} app
 * @returns {[import("../ui/widgets.js").Tone, string]}
 */
function statusOf({ link, state }) {
  if (link !== "connected") return link === "connecting" ? ["", "Connecting…"] : ["bad", "Not connected"];
  if (state.building) return ["warn", "Building…"];
  if (state.failed || !state.build) return ["bad", "Build failed"];
  return ["good", `Built at ${clock(state.build.at)}`];
}

/**
 * @param {App} app
 * @param {number} errors
 * @param {string} shown
 */
function bannerOf({ link, state }, errors, shown) {
  if (link === "lost")
    return notice("bad", "The server does not answer. The page keeps what you typed, and tries again.");
  if (link !== "connected" || !state.failed) return null;
  const running = state.build
    ? `The last good build, from ${clock(state.build.at)}, keeps running. `
    : "There is no good build yet. ";
  const details = shown !== "problems" && h("a", { href: linkTo("problems") }, "Show the problems");
  return notice("bad", `The source has ${count(errors, "problem")}. `, running, details);
}

function themeButton() {
  const themes = ["auto", "light", "dark"];
  let theme = localStorage.getItem("theme") ?? "auto";
  const element = button("", next, "quiet");
  function apply() {
    document.documentElement.dataset.theme = theme;
    element.textContent = `Theme: ${theme}`;
  }
  function next() {
    theme = themes[(themes.indexOf(theme) + 1) % themes.length] ?? "auto";
    localStorage.setItem("theme", theme);
    apply();
  }
  apply();
  return element;
}
