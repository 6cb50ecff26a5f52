// The screen Pauses: every call that waits for a person.

import { fill, h } from "../ui/dom.js";
import { empty } from "../ui/widgets.js";
import { pauseList } from "./pause.js";

/** @type {import("./app.js").Screen} */
export default {
  title: "Pauses",
  badge: (app) => ({ count: app.state.pauses.length, tone: "warn" }),
  mount(root, app) {
    const list = pauseList(app);
    const none = empty("Nothing is waiting", "A call that needs approval, input or an external result waits here.");
    fill(root, h("div", { class: "pane narrow" }, list.element, none));
    return () => {
      list.show(app.state.pauses);
      none.hidden = app.state.pauses.length > 0;
    };
  },
};
