// Turns values and times into what someone who is no programmer can read.

import { h } from "../ui/dom.js";
import { Members, Raw, tryParse } from "../ui/json.js";
import { title, visible } from "../ui/names.js";

/** @typedef {import("../ui/json.js").Value} Value */

/** @param {string} text */
const aside = (text) => h("em", { class: "muted" }, text);

/**
 * @param {Value} value
 * @returns {HTMLElement}
 */
function shown(value) {
  if (value instanceof Members) {
    const names = new Set([...value.keys()].map(title));
    const label = names.size === value.size ? title : visible; // two keys must not read the same
    const rows = [...value].map(([key, item]) => h("div", {}, h("dt", {}, label(key)), h("dd", {}, shown(item))));
    return rows.length > 0 ? h("dl", { class: "values" }, rows) : aside("None");
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => h("li", {}, shown(item)));
    return items.length > 0 ? h("ol", { class: "value-list" }, items) : aside("None");
  }
  if (value === null) return aside("Not set");
  if (value === "") return aside("Empty");
  if (typeof value === "boolean") return h("span", {}, value ? "Yes" : "No");
  return h("bdi", { class: "prose" }, value instanceof Raw ? value.text : visible(value));
}

/**
 * Shows JSON as labelled fields, whole. Other text is shown as it is.
 * @param {string} text
 */
export const readable = (text) => shown(tryParse(text) ?? (text === "null" ? null : text));

/**
 * Returns a schema for a form that edits values like this one. A stored request does not have its tool's.
 * @param {Value} value
 * @returns {object}
 */
export function schemaOf(value) {
  if (value instanceof Members) {
    const properties = Object.fromEntries([...value].map(([key, item]) => [key, schemaOf(item)]));
    return { type: "object", properties, required: [...value.keys()], additionalProperties: false };
  }
  if (Array.isArray(value)) {
    const kinds = new Set(value.map((item) => JSON.stringify(schemaOf(item))));
    return { type: "array", items: kinds.size === 1 ? schemaOf(value[0] ?? null) : {} };
  }
  return value === null ? {} : { type: value instanceof Raw ? "number" : typeof value };
}

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const units = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
];
const relative = new Intl.RelativeTimeFormat("en");

/** @param {string} time */
function distance(time) {
  const ahead = Date.parse(time) - Date.now();
  const unit = units.find(([, millis]) => Math.abs(ahead) >= millis);
  if (unit) return relative.format(Math.round(ahead / unit[1]), unit[0]);
  return ahead > 5000 ? "in under a minute" : "just now";
}

/**
 * Returns a time such as "5 minutes ago", which stays true.
 * @param {string} time
 */
export const when = (time) =>
  h("time", { class: "relative", datetime: time, title: new Date(time).toLocaleString() }, distance(time));

setInterval(() => {
  for (const element of document.querySelectorAll("time.relative")) {
    const text = distance(element.getAttribute("datetime") ?? "");
    if (element.textContent !== text) element.textContent = text;
  }
}, 10_000);
