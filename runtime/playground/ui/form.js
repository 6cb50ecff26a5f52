// A form made from a JSON Schema, which can be switched to raw JSON. Values go in and out as JSON text.

import { textArea } from "./controls.js";
import { fill, h, messageOf } from "./dom.js";
import { editorOf } from "./fields.js";
import { indent, Members, parse, stringify, tryParse } from "./json.js";
import { Schema } from "./schema.js";
import { button, notice } from "./widgets.js";

/**
 * Leaves out the keys that a schema lacks and into which nothing was typed, such as that of a parameter before it was renamed.
 * @param {string} text
 * @param {Schema} schema
 */
function withoutBlanks(text, schema) {
  const value = tryParse(text);
  if (!(value instanceof Members) || schema.isMap) return text;
  const names = schema.properties.map(({ name }) => name);
  const kept = [...value].filter(([key, member]) => names.includes(key) || !/^(""|\[\]|\{\})$/.test(stringify(member)));
  return stringify(new Members(kept));
}

export class Form {
  #schemaText;
  #label;
  /** @type {import("./controls.js").Editor | undefined} undefined while the JSON is shown */
  #editor;
  #json = textArea("");
  #body = h("div", { class: "form-body" });
  #trouble = h("div");
  #asForm = button("Form", () => this.#showForm(this.text));
  #asJSON = button("JSON", () => this.#showJSON(this.text));

  /**
   * @param {string} label
   * @param {string} schema JSON, or "" for any value
   * @param {string} [text] the value to start with
   */
  constructor(label, schema, text = "") {
    this.#label = label;
    this.#schemaText = schema;
    this.#json.classList.add("mono", "raw");
    this.#json.setAttribute("aria-label", `${label} as JSON`);
    this.#json.dataset.key = "json";
    const modes = h(
      "div",
      { class: "segments", role: "group", "aria-label": `How to edit: ${label}` },
      this.#asForm,
      this.#asJSON,
    );
    this.element = h(
      "div",
      { class: "form" },
      h("div", { class: "form-head" }, h("h3", {}, label), modes),
      this.#trouble,
      this.#body,
    );
    this.#showForm(text);
  }

  /** The value as JSON, or "" for none. While the JSON is shown, it is whatever has been typed. */
  get text() {
    if (!this.#editor) return this.#json.value;
    const value = this.#editor.read();
    return value === undefined ? "" : stringify(value);
  }

  set text(text) {
    if (this.#editor && (text === "" || tryParse(text) !== undefined)) this.#showForm(text);
    else this.#showJSON(text);
  }

  /**
   * Follows a change of the schema, and keeps the value and the focus.
   * @param {string} schema
   */
  setSchema(schema) {
    if (schema === this.#schemaText) return;
    this.#schemaText = schema;
    if (!this.#editor) return;
    const focused = [...this.#fields()].find(([, field]) => field.control === document.activeElement);
    this.#showForm(withoutBlanks(this.text, Schema.parse(schema)));
    const control = focused && this.#fields().get(focused[0])?.control;
    control?.focus();
    if (control instanceof HTMLTextAreaElement) control.selectionStart = control.value.length;
  }

  /**
   * Puts each line of the runtime's message about a value, such as "items[0].qty: want at least 1", at its field.
   * @param {string} message "" clears them
   */
  showMistakes(message) {
    const fields = this.#fields();
    for (const { control, mistakes } of fields.values()) {
      mistakes.textContent = "";
      control?.removeAttribute("aria-invalid");
    }
    const paths = [...fields.keys()].sort((a, b) => b.length - a.length);
    const listed = message.replace(/^(\S+: )?invalid [\w ]+: /, "");
    for (const line of listed.split("\n").map((text) => text.replace(/^- /, ""))) {
      const path = paths.find((start) => line.startsWith(start) && /^(: |\.|\[)/.test(line.slice(start.length)));
      const field = path === undefined ? undefined : fields.get(path);
      field?.mistakes.append(h("span", {}, line.startsWith(`${path}: `) ? line.slice(`${path}: `.length) : line));
      field?.control?.setAttribute("aria-invalid", "true");
    }
  }

  #fields() {
    /** @type {Map<string, {control?: HTMLElement, mistakes: HTMLElement}>} */
    const fields = new Map();
    this.#editor?.walk?.("", (path, field) => fields.set(path.replace(/^\./, ""), field));
    return fields;
  }

  /** @param {string} text */
  #showForm(text) {
    let value;
    try {
      value = text.trim() === "" ? undefined : parse(text);
    } catch (error) {
      this.#showJSON(text);
      fill(this.#trouble, notice("bad", `The form needs valid JSON. ${messageOf(error)}`));
      return;
    }
    this.#editor = editorOf(Schema.parse(this.#schemaText), value, 0);
    this.#editor.control?.setAttribute("aria-label", this.#label);
    const { element, control } = this.#editor;
    this.#show(
      control || element.hasChildNodes() ? element : h("p", { class: "muted" }, "There is nothing to fill in."),
    );
  }

  /** @param {string} text */
  #showJSON(text) {
    this.#editor = undefined;
    this.#json.value = indent(text);
    this.#show(this.#json);
  }

  /** @param {HTMLElement} content */
  #show(content) {
    this.#asForm.setAttribute("aria-pressed", String(content !== this.#json));
    this.#asJSON.setAttribute("aria-pressed", String(content === this.#json));
    fill(this.#trouble);
    fill(this.#body, content);
  }
}
