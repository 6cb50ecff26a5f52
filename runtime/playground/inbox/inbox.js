// The inbox: what waits, what has been decided, and the log.

import { announce, fill, h, messageOf, whenChanged } from "../ui/dom.js";
import { badge, button, count, empty, loading, notice, tabs } from "../ui/widgets.js";
import { Card, cardList } from "./card.js";
import { keepFresh, Refusal } from "./client.js";
import { logRow } from "./log.js";

/** @typedef {import("./client.js").Client} Client */
/** @typedef {import("./client.js").Request} Request */

const interval = 3000;

/**
 * Returns a list that follows the server's, with its loading, empty and error states.
 * @template T
 * @param {{client: Client, path: string, key: string, content: HTMLElement, none: HTMLElement,
 *   show: (items: T[], more: boolean) => void | Promise<void>}} list
 */
function liveList({ client, path, key, content, none, show }) {
  let pages = 1;
  const state = h("div", { class: "stack list-state" }, loading("Loading…"));
  const more = button("Show more", () => {
    pages++;
    refresh();
  });
  more.hidden = none.hidden = true;
  const element = h("div", { class: "stack" }, content, none, more, state);
  const drawState = whenChanged();
  const refresh = keepFresh(element, interval, async () => {
    try {
      /** @type {{items: T[], more: boolean}} */
      const found = await client.list(`${path}&limit=50`, key, pages);
      await show(found.items, found.more);
      more.hidden = !found.more;
      none.hidden = content.hasChildNodes();
      drawState("", () => fill(state));
    } catch (error) {
      const retries = error instanceof Refusal && error.status === 401 ? "" : "\nThis page keeps trying.";
      none.hidden = true;
      drawState(messageOf(error), () => fill(state, notice("bad", messageOf(error), retries)));
    }
  });
  return { element, refresh };
}

/**
 * Returns a function that makes parent show items which never change. Those that it shows already are not touched.
 * @template T
 * @param {HTMLElement} parent
 * @param {(item: T) => HTMLElement} draw
 */
function rows(parent, draw) {
  /** @type {Map<string, HTMLElement>} */
  let shown = new Map();
  return (/** @type {T[]} */ items) => {
    const next = new Map(
      items.map((item) => {
        const key = JSON.stringify(item);
        return [key, shown.get(key) ?? draw(item)];
      }),
    );
    for (const [key, row] of shown) if (!next.has(key)) row.remove();
    let place = parent.firstElementChild;
    for (const row of next.values()) {
      if (row === place) place = row.nextElementSibling;
      else parent.insertBefore(row, place);
    }
    shown = next;
  };
}

/**
 * @param {Client} client
 * @param {(news: {me: string, waiting: string}) => void} [onNews]
 */
export function inbox(client, onNews) {
  const mark = badge("", "warn");
  mark.hidden = true;
  let me = "";
  let known = Number.POSITIVE_INFINITY;
  const cards = cardList(client, () => waiting.refresh());
  const waiting = liveList({
    client,
    path: "requests?closed=false",
    key: "requests",
    content: cards.element,
    none: empty("Nothing is waiting", "New requests appear here by themselves."),
    /** @param {Request[]} requests */
    async show(requests, more) {
      await cards.show(requests);
      if (requests.length > known) announce(`Waiting: ${count(requests.length, "request")}`);
      known = requests.length;
      mark.textContent = known > 0 ? `${known}${more ? "+" : ""}` : "";
      mark.hidden = known === 0;
      me ||= /** @type {{subject: string}} */ (await client.request("me")).subject;
      onNews?.({ me, waiting: mark.textContent });
    },
  });
  const closed = h("div", { class: "stack" });
  const decided = liveList({
    client,
    path: "requests?closed=true&newest=true",
    key: "requests",
    content: closed,
    none: empty("Nothing has been decided", "Requests come here once they are answered, or have expired."),
    show: rows(closed, (/** @type {Request} */ request) => new Card(client, request).element),
  });
  const entries = h("div", { class: "log", role: "list" });
  const log = liveList({
    client,
    path: "log?newest=true",
    key: "entries",
    content: entries,
    none: empty("The log is empty", "It records each request, who decided it, and what came of it."),
    show: rows(entries, logRow),
  });
  /** @param {{element: HTMLElement, refresh: () => Promise<void>}} list */
  const opening = (list) => () => {
    cards.drop();
    list.refresh();
    return list.element;
  };
  const pages = [
    { name: "Waiting", mark, draw: opening(waiting) },
    { name: "Decided", draw: opening(decided) },
    { name: "Log", draw: opening(log) },
  ];
  return h("div", { class: "inbox" }, tabs("Inbox", pages, {}));
}
