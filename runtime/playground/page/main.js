// Starts the page, and shows the screen that the URL names.

import { fill, h, messageOf } from "../ui/dom.js";
import { empty, loading } from "../ui/widgets.js";
import { App } from "./app.js";
import calls from "./calls.js";
import { frame } from "./frame.js";
import pauses from "./pauses.js";
import problems from "./problems.js";
import tools from "./tools.js";
import tryOut from "./try.js";

/** @typedef {import("./app.js").Screen} Screen */

const app = new App();
/** @type {Map<string, Screen>} */
const screens = new Map(Object.entries({ tools, try: tryOut, pauses, calls, problems }));
/** @type {Map<string, {root: HTMLElement, update: (argument: string) => void}>} */
const mounted = new Map();
const standIn = h("div", { class: "screen" });
const main = h("main", { tabindex: "-1" }, standIn);
const drawFrame = frame(app, screens, main);

/** Moves the token out of the address bar, where others could see it. */
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return;
  sessionStorage.setItem("token", token);
  history.replaceState(null, "", "#/tools");
}

async function loadScreens() {
  for (const name of app.state.screens.filter((other) => !screens.has(other))) {
    try {
      screens.set(name, (await import(`../${name}/screen.js`)).default);
    } catch (error) {
      screens.set(name, {
        title: name,
        mount: (root) => () => fill(root, empty("This screen did not load", messageOf(error))),
      });
    }
  }
}

/** @param {string} text */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function draw() {
  const [, named = "", argument = ""] = location.hash.split("/");
  const name = screens.has(named) ? named : "tools";
  const screen = screens.get(name) ?? tools;
  drawFrame(name);
  standIn.hidden = app.link !== "refused" && app.state.version > 0;
  if (app.link === "refused") {
    fill(standIn, empty("This page needs its token", "Open the URL that the command printed in your terminal."));
  } else if (!standIn.hidden) {
    fill(standIn, loading("Connecting…"));
  } else if (!mounted.has(name)) {
    const root = h("div", { class: "screen", id: name }, h("h1", { class: "unseen" }, screen.title));
    const content = h("div", { class: "screen" });
    root.append(content);
    main.append(root);
    mounted.set(name, { root, update: screen.mount(content, app) });
  }
  for (const [other, { root }] of mounted) root.hidden = other !== name || !standIn.hidden;
  if (standIn.hidden) mounted.get(name)?.update(decode(argument));
}

addEventListener("hashchange", () => {
  takeToken();
  draw();
  if (!document.activeElement?.checkVisibility() || document.activeElement === document.body) main.focus();
});
takeToken();
draw();
app.follow(async () => {
  await loadScreens();
  try {
    draw();
  } catch (error) {
    reportError(error); // the next change may draw well
  }
});
