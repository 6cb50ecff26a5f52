// Reads as much of JSON Schema as a form needs. The server alone says whether a value is valid.

import { Members, Raw, stringify, tryParse } from "./json.js";

/** @typedef {import("./json.js").Value} Value */

/** @param {Value | undefined} value */
const membersOf = (value) => (value instanceof Members ? value : new Members());

/** @param {Value | undefined} value */
const listOf = (value) => (Array.isArray(value) ? value : []);

/**
 * Returns the keywords of both. Where they clash the second wins, but for properties and required, which add up.
 * @param {Members} first
 * @param {Members} second
 */
function merge(first, second) {
  const merged = new Members([...first, ...second]);
  const properties = new Members([...membersOf(first.get("properties")), ...membersOf(second.get("properties"))]);
  if (merged.has("properties")) merged.set("properties", properties);
  return merged.set("required", [...listOf(first.get("required")), ...listOf(second.get("required"))]);
}

/**
 * Returns a schema's keywords with those of its $ref and allOf.
 * @param {Value | undefined} node
 * @param {Value | undefined} root
 * @param {Set<Value>} seen ends references that go round
 * @returns {Members}
 */
function flatten(node, root, seen = new Set()) {
  if (!(node instanceof Members) || seen.has(node)) return new Members();
  seen.add(node);
  const parts = [...listOf(node.get("allOf"))];
  const ref = node.get("$ref");
  if (typeof ref === "string" && ref.startsWith("#")) {
    let target = root;
    for (const step of ref.split("/").slice(1)) {
      const key = new URLSearchParams(`k=${step}`).get("k")?.replaceAll("~1", "/").replaceAll("~0", "~") ?? "";
      target = Array.isArray(target) ? target[Number(key)] : membersOf(target).get(key);
    }
    parts.unshift(target ?? null);
  }
  const own = new Members([...node].filter(([key]) => key !== "$ref" && key !== "allOf"));
  return [...parts.map((part) => flatten(part, root, seen)), own].reduce(merge);
}

/** @param {Value} value */
function typeOf(value) {
  if (value instanceof Raw) return "number";
  if (value instanceof Members) return "object";
  if (Array.isArray(value)) return "array";
  return value === null ? "null" : typeof value;
}

/** @type {[string, string][]} */
const limitWords = [
  ["minimum", "≥ _"],
  ["exclusiveMinimum", "> _"],
  ["maximum", "≤ _"],
  ["exclusiveMaximum", "< _"],
  ["multipleOf", "multiple of _"],
  ["minLength", "length ≥ _"],
  ["maxLength", "length ≤ _"],
  ["minItems", "items ≥ _"],
  ["maxItems", "items ≤ _"],
  ["format", "_"],
  ["contentEncoding", "_"],
  ["pattern", "matches _"],
];

export class Schema {
  /**
   * @param {Value | undefined} node
   * @param {Value | undefined} root
   */
  constructor(node, root) {
    this.root = root;
    this.keywords = flatten(node, root);
  }

  /** @param {string} text JSON, or "" for any value */
  static parse(text) {
    const root = tryParse(text);
    return new Schema(root, root);
  }

  /** @param {string} key */
  text(key) {
    const value = this.keywords.get(key);
    return value instanceof Raw ? value.text : typeof value === "string" ? value : "";
  }

  /** @param {string} key */
  child(key) {
    return new Schema(this.keywords.get(key), this.root);
  }

  /** Whether the root has "x-plain", which asks for a form with no programmer's words. */
  get isPlain() {
    return membersOf(this.root).get("x-plain") === true;
  }

  /** The one type that a value has, or "". */
  get type() {
    return this.text("type") || (this.keywords.has("properties") ? "object" : "");
  }

  /** The only values that are allowed. There are none if any is. */
  get choices() {
    const only = this.keywords.get("const");
    return only === undefined ? listOf(this.keywords.get("enum")) : [only];
  }

  get examples() {
    return listOf(this.keywords.get("examples"));
  }

  get isSecret() {
    return this.keywords.get("writeOnly") === true || this.text("format") === "password";
  }

  /** Whether an object is meant to have keys beside its properties. */
  get isMap() {
    return (this.keywords.get("additionalProperties") ?? !this.keywords.has("properties")) !== false;
  }

  /** @returns {{name: string, schema: Schema, required: boolean}[]} */
  get properties() {
    const required = listOf(this.keywords.get("required"));
    return [...membersOf(this.keywords.get("properties"))].map(([name, node]) => ({
      name,
      schema: new Schema(node, this.root),
      required: required.includes(name),
    }));
  }

  /**
   * The alternatives of a union, or of a list of types. Those that only say which properties are required are no choice of form.
   * @returns {Schema[]}
   */
  get variants() {
    const key = ["anyOf", "oneOf", "type"].find((name) => Array.isArray(this.keywords.get(name)));
    if (key === undefined || this.choices.length > 0) return [];
    const parts = listOf(this.keywords.get(key)).map((part) =>
      key === "type" ? new Members([[key, part]]) : flatten(part, this.root),
    );
    if (parts.every((part) => [...part.keys()].every((name) => name === "required"))) return [];
    const shared = new Members([...this.keywords].filter(([name]) => ![key, "description", "title"].includes(name)));
    return parts.map((part) => new Schema(merge(shared, part), this.root));
  }

  /** The property whose one value tells this variant from the others. */
  get tag() {
    return this.properties.find((p) => p.required && p.schema.choices.length === 1);
  }

  /** What a variant is called in a menu. */
  get label() {
    const [only] = this.tag?.schema.choices ?? (this.choices.length === 1 ? this.choices : []);
    if (only !== undefined) return plain(only);
    const names = this.properties.map((p) => p.name).join(", ");
    return this.text("title") || (names ? `{${names}}` : this.type || "any JSON");
  }

  /** The type and the limits, in a few words. */
  get summary() {
    const variants = this.variants.map((variant) => variant.label).join(" | ");
    const choices = this.choices.length > 8 ? "" : this.choices.map(plain).join(" | ");
    const items = this.type === "array" && this.child("items").type;
    const type = items ? `list of ${items}s` : this.type === "object" && this.isMap ? "map" : this.type;
    const limits = limitWords.map(([key, words]) => this.text(key) && words.replace("_", () => this.text(key)));
    return [choices || variants || type || "any JSON", ...limits, this.isSecret && "secret"].filter(Boolean).join(", ");
  }

  /**
   * Reports whether a value has the type and the tag that the schema asks for.
   * @param {Value} value
   * @returns {boolean}
   */
  resembles(value) {
    if (this.choices.length > 0) return this.choices.some((choice) => stringify(choice) === stringify(value));
    if (this.type !== "" && this.type.replace("integer", "number") !== typeOf(value)) return false;
    const tag = this.tag;
    return !tag || tag.schema.resembles(membersOf(value).get(tag.name) ?? null);
  }
}

/**
 * Returns a string as it is, and any other value as JSON.
 * @param {Value} value
 */
export const plain = (value) => (typeof value === "string" && value !== "" ? value : stringify(value));
