// The card of one request, from the question to what became of it.

import { announce, fill, h, messageOf, newID } from "../ui/dom.js";
import { title, visible } from "../ui/names.js";
import { badge, facts, notice, section } from "../ui/widgets.js";
import { answerControls } from "./answer.js";
import { Refusal } from "./client.js";
import { readable, when } from "./words.js";

/** @typedef {import("./client.js").Client} Client */
/** @typedef {import("./client.js").Request} Request */
/** @typedef {import("./client.js").Work} Work */

/** @type {Record<string, import("../ui/widgets.js").Tone>} */
const tones = { approved: "good", answered: "good", denied: "bad" };

/** @param {Request} request */
function statusBadge({ status, inquiry, external, approval, input_schema }) {
  if (status !== "pending") return badge(title(status), tones[status]);
  if (inquiry) return badge("Needs checking", "warn");
  const wants = [approval && "approval", input_schema && "an answer", external && "a result"];
  return badge(`Needs ${wants.filter(Boolean).join(" and ")}`, "warn");
}

/** @param {Request} request */
function ending({ status, by, reason }) {
  if (status === "expired") return "Nobody answered in time, so this did not go on.";
  if (status === "withdrawn") return "This is no longer needed.";
  return visible(`${title(status)}${by ? ` by ${by}` : ""}${reason ? `: ${reason}` : "."}`);
}

/** @param {Work} work */
function outcome({ state, output, error, denied, results }) {
  if (state === "running") return h("p", { class: "muted" }, "Your decision is saved. The work goes on by itself.");
  if (state === "paused") return h("p", { class: "muted" }, "The work waits for another answer.");
  if (denied) return null;
  const failure = error || results?.find((result) => result.kind && result.kind !== "denied")?.text;
  if (failure) return notice("bad", `The work then failed: ${visible(failure)}`);
  return output && section("Outcome", readable(output));
}

/** @param {unknown} error */
function explain(error) {
  const cause = messageOf(error).replace(/^request \S+: /, "");
  if (!(error instanceof Refusal)) return cause;
  if (error.status === 403) return `You may not decide this: ${cause.replace(/^[^:]*: /, "")}`;
  if (error.status === 422) return `That answer could not be used: ${cause.replace(/^[^:]*: /, "")}`;
  if (error.status === 0) return `${cause} If your decision arrived, it will show here. It is safe to try again.`;
  return cause;
}

// A request does not say whether its approver changed it. The log does.
const asAsked = () => h("h3", {}, "As it was asked");

export class Card {
  #client;
  #onDecided;
  #head = h("div", { class: "line spread" });
  #facts = h("div");
  #details = h("div", { class: "section" });
  #trouble = h("div", { class: "stack" });
  #foot = h("fieldset", { class: "stack" });
  #titleID = newID();
  #controls;
  isSending = false;

  /**
   * @param {Client} client
   * @param {Request} request
   * @param {(work: Work) => void} [onDecided]
   */
  constructor(client, request, onDecided) {
    this.#client = client;
    this.#onDecided = onDecided;
    this.request = request;
    const hasDetails = !["{}", "null"].includes(request.args);
    this.#details.hidden = !hasDetails;
    fill(this.#details, readable(request.args));
    this.element = h(
      "article",
      { class: "card request", tabindex: "-1", "aria-labelledby": this.#titleID },
      h("div", { class: "section" }, this.#head, this.#facts),
      this.#details,
      this.#trouble,
      this.#foot,
    );
    this.#drawHead();
    if (this.isOpen) {
      const mayEdit = hasDetails && request.args.startsWith("{") && client.mayEdit(request);
      this.#controls = answerControls(
        request,
        this.#details,
        mayEdit,
        (decide) => this.#send(decide),
        () => fill(this.#trouble),
      );
      fill(this.#foot, this.#controls.element);
      if (request.problem) this.#complain(`The last answer could not be used: ${request.problem}`);
    } else {
      if (request.status === "approved") this.#details.prepend(asAsked());
      fill(this.#foot, notice(tones[request.status] ?? "", ending(request)));
    }
  }

  get isOpen() {
    return this.request.status === "pending";
  }

  get #path() {
    return `requests/${encodeURIComponent(this.request.id)}`;
  }

  #drawHead() {
    const { tool, requester, time, expires, closed, name } = this.request;
    fill(this.#head, h("h2", { id: this.#titleID }, title(tool)), statusBadge(this.request));
    fill(
      this.#facts,
      facts([
        ["Asked by", visible(requester) || "Someone unnamed"],
        ["Asked", when(time)],
        ["Expires", this.isOpen && expires && when(expires)],
        ["Closed", closed && when(closed)],
        ["Through", visible(name.replace(/^toolset /, ""))],
      ]),
    );
  }

  /** @param {string} message */
  #complain(message) {
    fill(this.#trouble, notice("bad", visible(message)));
    this.#controls?.showMistakes(message);
  }

  /**
   * @param {Request} request as it has closed
   * @param {string} args
   * @param {string} lead
   * @param {import("../ui/dom.js").Child} [more]
   */
  #close(request, args, lead, more) {
    const hadFocus = this.element.contains(document.activeElement);
    const height = this.element.offsetHeight;
    this.request = request;
    this.#drawHead();
    fill(this.#details, lead && request.status === "approved" && asAsked(), readable(args));
    fill(this.#trouble);
    fill(this.#foot, notice(tones[request.status] ?? "", lead + ending(request)), more);
    // A card that shrank would move the next one's buttons under a finger.
    if (this.element.nextElementSibling) this.element.style.minHeight = `${height}px`;
    announce(`${title(request.tool)}: ${lead}${ending(request)}`);
    if (hadFocus) this.element.focus({ preventScroll: true });
  }

  /**
   * Finds out whether the request has closed without this card.
   * @param {string} [lead] goes before the name of whoever has decided
   */
  async check(lead = "This was decided elsewhere. ") {
    /** @type {Request} */
    const now = await this.#client.request(this.#path).catch((error) => {
      if (error.status !== 404) throw error;
      return { ...this.request, status: "withdrawn" };
    });
    if (now.status === "pending" || !this.isOpen || this.isSending) return;
    this.#close(now, now.args, now.by ? lead : "");
  }

  /** @param {() => import("./answer.js").Decision} decide */
  async #send(decide) {
    this.element.focus({ preventScroll: true });
    this.isSending = this.#foot.disabled = this.#details.inert = true;
    fill(this.#trouble, h("p", { class: "line muted", role: "status" }, h("span", { class: "spinner" }), "Working…"));
    try {
      const decision = decide();
      const args = decision.args || this.request.args;
      const members = Object.entries(decision).flatMap(([key, json]) => (json ? `"${key}":${json}` : []));
      /** @type {Work} */
      const work = await this.#client.request(this.#path, `{${members.join(",")}}`);
      const again = work.requests?.find((other) => other.id === this.request.id);
      if (again) throw new Error(`That answer could not be used: ${again.problem}`);
      this.#close(await this.#client.request(this.#path), args, "", outcome(work));
      this.#onDecided?.(work);
    } catch (error) {
      this.isSending = false;
      this.#complain(explain(error));
      if (error instanceof Refusal && [404, 409, 410].includes(error.status)) {
        await this.check("Someone was quicker, so your answer was not used. ").catch(() => {}); // the complaint stands
      }
    } finally {
      this.isSending = this.#foot.disabled = this.#details.inert = false;
    }
  }
}

/**
 * Returns a list whose cards stay as they are, with what was typed, while others come.
 * @param {Client} client
 * @param {() => void} onDecided
 */
export function cardList(client, onDecided) {
  const element = h("div", { class: "stack" });
  /** @type {Map<string, Card>} */
  const cards = new Map();
  return {
    element,
    /** @param {Request[]} pending */
    async show(pending) {
      for (const request of pending.filter(({ id }) => !cards.has(id))) {
        const card = new Card(client, request, onDecided);
        cards.set(request.id, card);
        element.append(card.element);
      }
      const ids = new Set(pending.map(({ id }) => id));
      const gone = [...cards].filter(([id, card]) => card.isOpen && !card.isSending && !ids.has(id));
      await Promise.all(gone.map(([, card]) => card.check()));
    },
    /** @param {(card: Card) => boolean} [unwanted] by default, those that have closed */
    drop(unwanted = (card) => !card.isOpen) {
      for (const [id, card] of cards) {
        if (!unwanted(card)) continue;
        if (card.element.contains(document.activeElement)) element.closest("main")?.focus({ preventScroll: true });
        card.element.remove();
        cards.delete(id);
      }
    },
  };
}
