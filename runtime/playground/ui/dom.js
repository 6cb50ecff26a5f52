// Builds elements. A string given to these functions becomes text, and never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | boolean | undefined | ((event: Event) => void)>} Attributes */

/**
 * Returns an element. An attribute that is false or undefined is left out, and a function, as under "onclick", is a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children. If the focus was on one with a data-key, it goes to the new one with that key.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const before = document.activeElement;
  const key = before && element.contains(before) ? before.getAttribute("data-key") : null;
  const content = document.createDocumentFragment();
  for (const child of children.flat()) {
    if (child) content.append(child);
  }
  element.replaceChildren(content);
  const after = key === null ? null : element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (after instanceof HTMLElement) after.focus({ preventScroll: true });
}

let lastID = 0;

/** Returns an id that no other element has. */
export const newID = () => `id${++lastID}`;

/**
 * Returns a function that calls draw only when its key has changed, so that focus, selection and scrolling stay.
 * @returns {(key: unknown, draw: () => void) => void}
 */
export function whenChanged() {
  /** @type {string | undefined} */
  let last;
  return (key, draw) => {
    const text = JSON.stringify([key]);
    if (text === last) return;
    last = text;
    draw();
  };
}

const speaker = h("div", { class: "unseen", role: "status" });
document.body.append(speaker);

/**
 * Has a screen reader say something.
 * @param {string} text
 */
export function announce(text) {
  speaker.textContent = text;
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
