// Talks to package approvalhttp. Arguments and schemas stay JSON text, so that no number is rounded.

import { Members, parse, Raw, stringify } from "../ui/json.js";

/**
 * @typedef {{id: string, tool: string, args: string, approval?: boolean, input_schema?: string, external?: boolean,
 *   inquiry?: boolean, problem?: string, work: string, name: string, run?: string, scope: string, requester: string,
 *   time: string, expires?: string, status: string, by?: string, reason?: string, closed?: string}} Request
 * @typedef {{state: string, output?: string, error?: string, denied?: boolean, requests?: Request[],
 *   results?: {id: string, kind?: string, text: string}[]}} Work
 * @typedef {{time: string, event: string, work: string, name: string, tool?: string, args?: string, edited?: string[],
 *   by?: string, result?: string, reason?: string}} Entry
 */

/** The status is 0 if no answer came. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {import("../ui/json.js").Value} value
 * @param {string} [key]
 * @returns {unknown}
 */
function plain(value, key) {
  if (key === "args" || key === "input_schema") return stringify(value);
  if (value instanceof Members) return Object.fromEntries([...value].map(([name, item]) => [name, plain(item, name)]));
  if (Array.isArray(value)) return value.map((item) => plain(item));
  return value instanceof Raw ? Number(value.text) : value;
}

const signIn = "You are not signed in. Sign in to this service, and then load this page again.";

export class Client {
  #base;
  #headers;
  /** @type {(request: Request) => boolean} */
  mayEdit = () => true;

  /**
   * @param {string} base
   * @param {() => Record<string, string>} [headers]
   */
  constructor(base, headers = () => ({})) {
    this.#base = base;
    this.#headers = headers;
  }

  /**
   * Throws a Refusal.
   * @template T
   * @param {string} path
   * @param {string} [body] JSON, which makes it a POST
   * @returns {Promise<T>}
   */
  async request(path, body) {
    const address = new URL(this.#base + path, location.origin + location.pathname); // without a user and password
    const response = await fetch(address, {
      method: body ? "POST" : "GET",
      headers: { ...this.#headers(), "Content-Type": "application/json" },
      body,
      redirect: "manual",
      signal: body ? null : AbortSignal.timeout(30_000),
    }).catch(() => {
      throw new Refusal(0, "The server does not answer.");
    });
    if (response.status === 401 || response.type === "opaqueredirect") throw new Refusal(401, signIn);
    const text = await response.text();
    const type = response.headers.get("Content-Type") ?? "";
    if (type.startsWith("application/json")) {
      if (response.ok) return /** @type {T} */ (plain(parse(text)));
      throw new Refusal(response.status, JSON.parse(text).error ?? text);
    }
    const said = type.startsWith("text/plain") && text.trim();
    throw new Refusal(response.status, said || `The server gave an unexpected answer (${response.status}).`);
  }

  /**
   * Returns the first pages of a list.
   * @template T
   * @param {string} path with a query
   * @param {string} key
   * @param {number} pages
   */
  async list(path, key, pages) {
    /** @type {T[]} */
    const items = [];
    let after = "";
    for (let page = 0; page < pages && (page === 0 || after); page++) {
      /** @type {Record<string, T[]> & {next: string}} */
      const answer = await this.request(`${path}&after=${encodeURIComponent(after)}`);
      items.push(...(answer[key] ?? []));
      after = answer.next;
    }
    return { items, more: after !== "" };
  }
}

/**
 * Runs load whenever element comes into sight, and again and again while it stays there. Returns a function that runs it at once.
 * Two runs never overlap.
 * @param {HTMLElement} element
 * @param {number} millis between runs
 * @param {() => Promise<void>} load
 */
export function keepFresh(element, millis, load) {
  let isLoading = false;
  let isDue = false;
  async function refresh() {
    isDue = true;
    if (isLoading) return;
    isLoading = true;
    try {
      while (isDue) {
        isDue = false;
        await load();
      }
    } finally {
      isLoading = false;
    }
  }
  let wasSeen = false;
  const ifSeen = () => {
    wasSeen = !document.hidden && element.checkVisibility();
    if (wasSeen && !isLoading) refresh();
  };
  setInterval(ifSeen, millis);
  document.addEventListener("visibilitychange", ifSeen);
  new ResizeObserver(() => wasSeen !== element.checkVisibility() && ifSeen()).observe(element);
  return refresh;
}
