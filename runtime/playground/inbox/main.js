// The inbox as a page of its own.

import { h } from "../ui/dom.js";
import { Client } from "./client.js";
import { inbox } from "./inbox.js";

const who = h("p", { class: "muted" });
const content = inbox(new Client(""), ({ me, waiting }) => {
  who.textContent = me && `Signed in as ${me}`;
  document.title = waiting ? `(${waiting}) Approvals` : "Approvals";
});
document.body.append(h("header", { class: "line spread" }, h("h1", {}, "Approvals"), who), h("main", {}, content));
