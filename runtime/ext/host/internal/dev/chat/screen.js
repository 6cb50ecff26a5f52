// The screen Chat: a conversation with each of the file's agents, with their calls as they happen.

import { cardList } from "../inbox/card.js";
import { keepFresh } from "../inbox/client.js";
import { client } from "../inbox/screen.js";
import { linkTo } from "../page/app.js";
import { stateBadge } from "../page/call.js";
import { announce, fill, h, messageOf, whenChanged } from "../ui/dom.js";
import { badge, button, count, empty, jsonBlock, loading, notice, section, textBlock } from "../ui/widgets.js";

/**
 * These repeat the types of chat.go.
 * @typedef {{agent: string, text: string, tool?: string, args?: string, state?: string}} Item
 * @typedef {{id: string, prompt: string, items: Item[], tokens: number, state: string, work?: string, error?: string}} Turn
 * @typedef {{agents: string[], agent: string, turns: Turn[]}} Chat
 */

document.head.append(h("link", { rel: "stylesheet", href: "chat/chat.css" }));

/** @param {Turn | undefined} turn */
const isOpen = (turn) => turn?.state === "running" || turn?.state === "paused";

/**
 * @param {Item} item
 * @param {Turn} turn
 */
function callBadge({ state = "" }, turn) {
  if (!["made", "pending", "running"].includes(state)) return stateBadge(state);
  if (!isOpen(turn)) return badge(state === "running" ? "Cut off" : "Not run");
  return stateBadge(turn.state);
}

/**
 * Returns a call's row, and the function that brings it up to date without closing it.
 * @param {Item} first
 * @param {string} agent the one that is talked to
 */
function callRow({ tool, args = "", agent: caller }, agent) {
  const state = h("span");
  const result = h("div");
  const summary = h(
    "summary",
    {},
    h("code", {}, caller !== agent && `${caller} › `, tool),
    h("span", { class: "mono muted" }, args.slice(0, 200)),
    state,
  );
  const body = h("div", { class: "stack" }, section("Arguments", jsonBlock(args)), result);
  const changed = whenChanged();
  return {
    element: h("details", { class: "chat-call" }, summary, body),
    update: (/** @type {Item} */ item, /** @type {Turn} */ turn) =>
      changed([item, turn.state], () => {
        fill(state, callBadge(item, turn));
        const heading = item.state === "running" ? "Progress" : "What the model reads";
        fill(result, item.text && section(heading, textBlock(item.text)));
      }),
  };
}

function textRow() {
  const element = h("p", { class: "prose" });
  return {
    element,
    update(/** @type {Item} */ { text }) {
      if (element.textContent !== text) element.textContent = text;
    },
  };
}

/**
 * @param {Turn} first
 * @param {string} agent
 */
function turnView({ prompt }, agent) {
  const items = h("div", { class: "stack" });
  const end = h("div", { class: "stack" });
  /** @type {{update: (item: Item, turn: Turn) => void}[]} */
  const rows = [];
  const changed = whenChanged();
  let wasOpen = false;
  const asked = h("p", { class: "prose chat-prompt" }, h("span", { class: "unseen" }, "You: "), prompt);
  return {
    element: h("section", { class: "stack" }, asked, h("h3", {}, agent), items, end),
    /** @param {Turn} turn */
    update(turn) {
      for (const item of turn.items.slice(rows.length)) {
        const row = item.tool ? callRow(item, agent) : textRow();
        rows.push(row);
        items.append(row.element);
      }
      for (const [i, item] of turn.items.entries()) rows[i]?.update(item, turn);
      changed([turn.state, turn.error], () => {
        fill(
          end,
          turn.state === "running" && h("p", { class: "line muted" }, h("span", { class: "spinner" }), "Working…"),
          turn.error && notice("bad", `The agent stopped: ${turn.error}`),
          !isOpen(turn) && turn.tokens > 0 && h("p", { class: "muted chat-cost" }, count(turn.tokens, "token")),
        );
        if (wasOpen && turn.state === "paused") announce(`${agent} waits for you`);
        if (wasOpen && turn.state === "done") announce(`${agent}: ${turn.items.at(-1)?.text ?? ""}`);
        wasOpen = isOpen(turn);
      });
    },
  };
}

/** @type {import("../page/app.js").Screen} */
export default {
  title: "Chat",
  mount(root, app) {
    let wanted = "";
    /** @type {Chat} */
    let chat = { agents: [], agent: "", turns: [] };
    /** @type {Map<string, ReturnType<typeof turnView>>} */
    const views = new Map();
    const agents = h("ul", { class: "list", "aria-label": "Agents" });
    const turns = h("div", { class: "stack chat-turns" });
    const standIn = h("div", { class: "screen" }, loading("Loading…"));
    const trouble = h("div", { class: "stack" });
    const cards = cardList(client, () => refresh());
    const pane = h("div", { class: "pane narrow" }, turns, cards.element, standIn);
    const message = h("textarea", { "aria-label": "Message", rows: "1", placeholder: "Write a message" });
    const sendButton = button("Send", send, "primary");
    const stopButton = button("Stop", () => act("stop"), "danger");
    const clearButton = button("New conversation", () => act("clear"));
    const composer = h(
      "div",
      { class: "stack chat-composer", hidden: true },
      trouble,
      h("div", { class: "line" }, message, sendButton, stopButton, clearButton),
    );
    const side = h("div", { class: "side" }, agents);
    fill(root, h("div", { class: "split" }, side, h("div", { class: "screen chat-main" }, pane, composer)));

    /**
     * @param {string} verb
     * @param {string} [prompt]
     */
    async function act(verb, prompt) {
      fill(trouble);
      try {
        await app.request(`chat/${verb}`, { agent: chat.agent, prompt });
        if (message.value.trim() === prompt) message.value = "";
      } catch (error) {
        fill(trouble, notice("bad", messageOf(error)));
      }
      await refresh();
      message.focus();
      pane.scrollTop = pane.scrollHeight;
    }

    function send() {
      if (message.value.trim()) act("send", message.value.trim());
    }
    message.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      send();
    });

    const parts = { agents: whenChanged(), standIn: whenChanged() };
    function draw() {
      parts.agents([chat.agents, chat.agent], () => {
        const links = chat.agents.map((name) => {
          const attributes = {
            href: linkTo("chat", name),
            "data-key": name,
            "aria-current": name === chat.agent && "true",
          };
          return h("li", {}, h("a", attributes, h("span", { class: "entry-head" }, h("code", {}, name))));
        });
        fill(agents, links);
      });
      for (const [id, view] of views) {
        if (chat.turns.some((turn) => turn.id === id)) continue;
        view.element.remove();
        views.delete(id);
      }
      for (const turn of chat.turns) {
        const view = views.get(turn.id) ?? turnView(turn, chat.agent);
        if (!views.has(turn.id)) turns.append(view.element);
        views.set(turn.id, view);
        view.update(turn);
      }
      side.hidden = composer.hidden = chat.agents.length === 0;
      stopButton.hidden = !isOpen(chat.turns.at(-1));
      sendButton.hidden = !stopButton.hidden;
      clearButton.disabled = chat.turns.length === 0;
      standIn.hidden = chat.turns.length > 0;
      const invitation = chat.agents.length
        ? empty(`Talk to ${chat.agent}`, "Its calls show here as they happen. They are real, and so is the model.")
        : empty("The file has no agent", "Add a model, such as model: {provider: openai, name: NAME}, and save.");
      parts.standIn(chat.agent, () => fill(standIn, invitation));
    }

    const refresh = keepFresh(root, 1000, async () => {
      try {
        chat = await app.request(`chat/conversation?agent=${encodeURIComponent(wanted)}`);
        const last = chat.turns.at(-1);
        /** @type {{items: import("../inbox/client.js").Request[]}} */
        const { items } =
          last?.state === "paused" ? await client.list("requests?limit=1000", "requests", 10) : { items: [] };
        const pending = items.filter(({ work }) => work === last?.work);
        const follows = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 40;
        draw();
        cards.drop((card) => !pending.some(({ id }) => id === card.request.id));
        await cards.show(pending);
        if (follows) pane.scrollTop = pane.scrollHeight;
      } catch (error) {
        standIn.hidden = false;
        parts.standIn([messageOf(error)], () => fill(standIn, empty("The chat did not load", messageOf(error))));
      }
    });
    const news = whenChanged();
    return (argument) => {
      wanted = argument || wanted;
      news([wanted, app.buildKey, app.state.topics.chat], refresh);
    };
  },
};
