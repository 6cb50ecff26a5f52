// The controls for single values. Each keeps a value that does not fit its schema, so that nothing typed is lost.

import { h, newID } from "./dom.js";
import { Raw, stringify, tryParse } from "./json.js";
import { plain } from "./schema.js";

/** @typedef {import("./json.js").Value} Value */
/** @typedef {import("./schema.js").Schema} Schema */
/**
 * @typedef {object} Editor
 * @property {HTMLElement} element
 * @property {() => Value | undefined} read returns undefined for no value
 * @property {HTMLElement} [control] what the label names, unless it is a group
 * @property {(path: string, visit: Visitor) => void} [walk] visits the fields inside
 */
/** @typedef {(path: string, field: {control?: HTMLElement, mistakes: HTMLElement}) => void} Visitor */

const verbatim = { spellcheck: "false", autocomplete: "off", autocapitalize: "off" };

/** @param {string} text */
export function textArea(text) {
  const area = h("textarea", { ...verbatim, rows: "1" });
  area.value = text;
  return area;
}

/**
 * @param {Schema} schema
 * @param {string} value
 * @returns {Editor}
 */
export function stringEditor(schema, value) {
  const isLine = schema.isSecret || (schema.examples.length > 0 && !value.includes("\n"));
  const control = isLine ? h("input", { ...verbatim, type: schema.isSecret ? "password" : "text" }) : textArea("");
  control.value = value;
  const shown = control.value; // a control changes line endings
  return withExamples(schema, {
    element: control,
    control,
    read: () => (control.value === shown ? value : control.value),
  });
}

/**
 * The control holds text, as one for numbers would round. What is no number is sent as a string, for the tool to refuse.
 * @param {Schema} schema
 * @param {Raw | string | undefined} value
 * @returns {Editor}
 */
export function numberEditor(schema, value) {
  const control = h("input", { ...verbatim, type: schema.isSecret ? "password" : "text" });
  control.value = value instanceof Raw ? value.text : (value ?? "");
  const read = () => {
    const number = tryParse(control.value);
    return number instanceof Raw ? number : control.value.trim() || undefined;
  };
  return withExamples(schema, { element: control, control, read });
}

/**
 * @param {Schema} schema
 * @param {Editor} editor
 * @returns {Editor}
 */
function withExamples(schema, editor) {
  if (schema.examples.length === 0) return editor;
  const options = schema.examples.map((example) => h("option", { value: plain(example) }));
  const list = h("datalist", { id: newID() }, options);
  editor.element.setAttribute("list", list.id);
  return { ...editor, element: h("div", {}, editor.element, list) };
}

/**
 * @param {string[]} labels
 * @param {number} chosen -1 for none
 */
export function menu(labels, chosen) {
  const options = labels.map((label, i) => h("option", { value: String(i) }, label));
  const select = h("select", {}, h("option", { value: "-1" }, "Choose…"), options);
  select.value = String(chosen);
  return select;
}

/**
 * @param {Value[]} choices
 * @param {Value | undefined} value
 * @param {string[]} [words] stand for the choices
 * @returns {Editor}
 */
export function choiceEditor(choices, value, words = []) {
  const texts = choices.map((choice) => stringify(choice));
  let chosen = value === undefined ? (choices.length === 1 ? 0 : -1) : texts.indexOf(stringify(value));
  const all = [...choices];
  if (value !== undefined && chosen < 0) chosen = all.push(value) - 1;
  const labels = all.map((choice, i) => (words[i] ?? plain(choice)) + (i < choices.length ? "" : " (not allowed)"));
  const control = menu(labels, chosen);
  return { element: control, control, read: () => all[Number(control.value)] };
}

/**
 * Takes any value as JSON. What is not JSON is taken as a string.
 * @param {Value | undefined} value
 * @returns {Editor}
 */
export function anyEditor(value) {
  const control = textArea(value === undefined ? "" : stringify(value, "\n"));
  control.classList.add("mono");
  const read = () => {
    const parsed = tryParse(control.value);
    return parsed === undefined ? control.value.trim() || undefined : parsed;
  };
  return { element: control, control, read };
}
