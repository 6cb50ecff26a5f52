// JSON without loss. JSON.parse rounds large integers and reorders keys that look like numbers, so here
// a number stays the text that it was written as, and an object is a Map.

/** Text that is written into JSON as it is. From parse, it is always a number. */
export class Raw {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/** @extends {Map<string, Value>} */
export class Members extends Map {}

/** @typedef {null | boolean | string | Raw | Members | Value[]} Value */

/**
 * Splits a text into strings, words, white space and single characters, and drops nothing.
 * @param {string} text
 * @returns {string[]}
 */
export const tokens = (text) => text.match(/"[^"\\]*(?:\\.[^"\\]*)*"|[-+.\w]+|\s+|./gs) ?? [];

/**
 * Throws a SyntaxError if text is not JSON.
 * @param {string} text
 * @returns {Value}
 */
export function parse(text) {
  JSON.parse(text);
  const parts = tokens(text).filter((token) => !/^[\s,:]/.test(token));
  let at = 0;
  /** @returns {Value} */
  function value() {
    const token = parts[at++] ?? "";
    if (token === "[") {
      const items = [];
      while (parts[at] !== "]") items.push(value());
      at++;
      return items;
    }
    if (token === "{") {
      const members = new Members();
      while (parts[at] !== "}") members.set(String(value()), value());
      at++;
      return members;
    }
    return /^[-\d]/.test(token) ? new Raw(token) : JSON.parse(token);
  }
  return value();
}

/**
 * Returns undefined if text is not JSON.
 * @param {string} text
 */
export function tryParse(text) {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

// Characters that a reader would not see, or that reorder those around them. The joiner of emoji is spared.
export const invisible = /(?!\u200d)[\p{Cc}\p{Cf}\u2028\u2029]/gu;

/** @param {string} text */
const quote = (text) =>
  JSON.stringify(text).replace(invisible, (found) =>
    found.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );

/**
 * @param {Value} value
 * @param {string} [margin] "\n" for a line to each member; the default is no white space
 * @returns {string}
 */
export function stringify(value, margin = "") {
  if (value instanceof Raw) return value.text;
  if (typeof value === "string") return quote(value);
  if (value === null || typeof value === "boolean") return String(value);
  const inner = margin && `${margin}  `;
  if (Array.isArray(value)) {
    const items = value.map((item) => stringify(item, inner));
    const line = items.join(margin ? ", " : ",");
    const fits = !margin || (line.length < 60 && !line.includes("\n"));
    return fits ? `[${line}]` : `[${inner}${items.join(`,${inner}`)}${margin}]`;
  }
  const members = [...value].map(([key, item]) => `${inner}${quote(key)}:${margin && " "}${stringify(item, inner)}`);
  return members.length ? `{${members.join(",")}${margin}}` : "{}";
}

/**
 * Returns JSON on several lines, and any other text as it is.
 * @param {string} text
 */
export function indent(text) {
  const value = tryParse(text);
  return value === undefined ? text : stringify(value, "\n");
}
