// The page's link to its server: requests, and a state that follows the server's. The types repeat those of view.go.

/**
 * @typedef {object} Screen
 * @property {string} title
 * @property {(app: App) => {count: number, tone: import("../ui/widgets.js").Tone}} [badge]
 * @property {(root: HTMLElement, app: App) => (argument: string) => void} mount runs on the first visit. While the screen
 *   is shown, the function that it returns runs after each change of state, with what follows the screen's name in the URL.
 */
/**
 * @typedef {object} State
 * @property {string} instance
 * @property {number} version
 * @property {string} name
 * @property {string} subject
 * @property {string[]} screens
 * @property {boolean} building
 * @property {boolean} failed
 * @property {{number: number, at: string} | null} build the last good one
 * @property {Problem[]} problems
 * @property {CallSummary[]} calls the newest first
 * @property {Pause[]} pauses
 * @property {Record<string, number>} topics how often the server's Notify has named each
 */
/**
 * @typedef {{name: string, title?: string, kind: "tool" | "resource" | "prompt", uri?: string, description: string,
 *   policies: string[], position?: string, tokens: number, schema: string, examples: string[]}} Tool
 * @typedef {{name: string, definition: string, problems: string[]}} Provider
 * @typedef {{file?: string, line?: number, column?: number, message: string, warning?: boolean,
 *   lines?: {number: number, text: string, marked?: string}[]}} Problem
 * @typedef {{id: string, revision: number, tool: string, from: string, state: string, started: string, millis: number,
 *   attempts: number, cached: boolean}} CallSummary
 * @typedef {{mime_type?: string, data?: string, uri?: string, name?: string}} Media
 * @typedef {CallSummary & {args: string, edited?: string, progress?: {done: number, total: number, message: string},
 *   text: string, json?: string, media?: Media[], partial?: string, output?: string, stack?: string, command?: string,
 *   test?: string}} Call
 * @typedef {{id: string, request: string, call?: string, tool: string, args: string, argsSchema?: string,
 *   inputSchema?: string, resultSchema?: string, approval: boolean, external: boolean, problem?: string}} Pause
 */

class Unauthorized extends Error {}

/** @param {number} millis */
const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

export class App {
  /** @type {"connecting" | "connected" | "lost" | "refused"} */
  link = "connecting";
  /** @type {State} */
  state = {
    instance: "",
    version: 0,
    name: "",
    subject: "",
    screens: [],
    building: true,
    failed: false,
    build: null,
    problems: [],
    calls: [],
    pauses: [],
    topics: {},
  };
  /** @type {Map<string, Tool>} by name */
  tools = new Map();
  /** Changes whenever the tools may have. */
  buildKey = "";
  /** The tool that was last looked at. */
  chosenTool = "";
  /** @type {Map<string, string>} arguments for the screen Try to take up, by the tool's name */
  handedArgs = new Map();

  /**
   * Throws the server's message if it refuses.
   * @template T
   * @param {string} path what follows /api/
   * @param {unknown} [body] makes it a POST
   * @returns {Promise<T>}
   */
  async request(path, body) {
    const response = await fetch(`api/${path}`, {
      method: body === undefined ? "GET" : "POST",
      headers: { Authorization: `Bearer ${sessionStorage.getItem("token")}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    if (response.ok) return response.json();
    const message = (await response.text()).trim();
    throw response.status === 401 ? new Unauthorized(message) : new Error(message);
  }

  /**
   * Keeps the state up to date for as long as the page is open.
   * @param {() => Promise<void>} draw
   */
  async follow(draw) {
    for (;;) {
      try {
        await this.#poll();
        this.link = "connected";
      } catch (error) {
        this.link = error instanceof Unauthorized ? "refused" : "lost";
      }
      await draw();
      await sleep(this.link === "connected" ? 30 : 1000); // changes that come in a burst are drawn together
    }
  }

  async #poll() {
    const known = this.link === "connected" ? `?instance=${this.state.instance}&version=${this.state.version}` : "";
    /** @type {State} */
    const state = await this.request(`state${known}`);
    const key = `${state.instance}/${state.build?.number}`;
    if (key !== this.buildKey) {
      /** @type {Tool[]} */
      const tools = await this.request("tools");
      this.tools = new Map(tools.map((tool) => [tool.name, tool]));
      this.buildKey = key;
    }
    this.state = state;
  }
}

/**
 * Returns the link to a screen.
 * @param {string} screen
 * @param {string} [argument]
 */
export const linkTo = (screen, argument = "") => `#/${screen}${argument && `/${encodeURIComponent(argument)}`}`;
