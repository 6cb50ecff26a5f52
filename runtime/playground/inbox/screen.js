// The inbox as a screen of the playground.

import { fill, h } from "../ui/dom.js";
import { Client } from "./client.js";
import { inbox } from "./inbox.js";

document.head.append(h("link", { rel: "stylesheet", href: "inbox/inbox.css" }));

export const client = new Client("api/inbox/", () => ({ Authorization: `Bearer ${sessionStorage.getItem("token")}` }));

// The server shows a file's credential as its variable, and an edit would send that in its place.
client.mayEdit = (request) => !/\$\{\w+\}/.test(request.args);

/** @type {import("../page/app.js").Screen} */
export default {
  title: "Inbox",
  mount(root) {
    fill(root, h("div", { class: "pane narrow" }, inbox(client)));
    return () => {};
  },
};
