// Makes the fields of a form from a schema: objects, lists, maps and unions, down to the controls.

import { anyEditor, choiceEditor, menu, numberEditor, stringEditor } from "./controls.js";
import { fill, h, newID } from "./dom.js";
import { Members, Raw } from "./json.js";
import { title } from "./names.js";
import { plain } from "./schema.js";
import { button } from "./widgets.js";

/** @typedef {import("./json.js").Value} Value */
/** @typedef {import("./schema.js").Schema} Schema */
/** @typedef {import("./controls.js").Editor} Editor */
/** @typedef {Editor & {walk: NonNullable<Editor["walk"]>}} Field */

// A schema may require itself. Below this depth, values are written as JSON.
const deepest = 16;

/**
 * @param {Schema} schema
 * @param {Value | undefined} value
 * @param {number} depth
 * @param {string} [tag] a property that the menu of a union stands for
 * @returns {Editor}
 */
export function editorOf(schema, value, depth, tag) {
  const { type, choices, variants } = schema;
  const none = value === undefined;
  if (depth > deepest) return anyEditor(value);
  if (choices.length > 0) return choiceEditor(choices, value);
  if (variants.length > 0) return unionEditor(variants, value, depth);
  if (type === "boolean") return choiceEditor([true, false], value, schema.isPlain ? ["Yes", "No"] : []);
  if (type === "null" && (none || value === null)) return { element: h("div"), read: () => null };
  if (type === "string" && (none || typeof value === "string")) return stringEditor(schema, value ?? "");
  if (type === "array" && (none || Array.isArray(value))) return listEditor(schema.child("items"), value ?? [], depth);
  if (type === "object" && (none || value instanceof Members)) {
    return objectEditor(schema, value ?? new Members(), depth, tag);
  }
  if (["number", "integer"].includes(type) && (none || value instanceof Raw || typeof value === "string")) {
    return numberEditor(schema, value);
  }
  return anyEditor(value);
}

/**
 * Tells the form of a change that no control has made.
 * @param {Element} element
 */
const changed = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

/**
 * The part of a path that names a key, as the runtime writes it in a mistake.
 * @param {string} key
 */
const keyStep = (key) => (/^[\p{L}\p{Nd}_-]+$/u.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`);

/**
 * Returns a property under its name. An optional one is sent only while its box is ticked, so that absent and empty differ.
 * @param {{name: string, schema: Schema, required: boolean}} property
 * @param {Value | undefined} value
 * @param {number} depth
 * @returns {Field}
 */
function propertyField({ name, schema, required }, value, depth) {
  const preset = schema.keywords.get("default");
  const label = h("label", { id: newID(), class: "field-name" }, schema.isPlain ? title(name) : name);
  const about = h("p", { id: newID(), class: "field-about" }, schema.text("description"));
  const mistakes = h("p", { id: newID(), class: "field-mistakes" });
  const send = h("input", { type: "checkbox", "aria-label": `Send ${name}`, checked: required || value !== undefined });
  const body = h("div", { class: "field-body" });
  const hints = [
    !schema.isPlain && schema.summary,
    preset !== undefined && `default ${plain(preset)}`,
    schema.examples.length > 0 && `e.g. ${schema.examples.slice(0, 3).map(plain).join(", ")}`,
  ];
  const hint = h("span", { id: newID(), class: "field-type" }, hints.filter(Boolean).join(" · "));
  const presence = required
    ? !schema.isPlain && h("span", { class: "field-send" }, "required")
    : h("label", { class: "field-send" }, send, "send");
  const element = h(
    "div",
    { class: "field" },
    h("div", { class: "field-head" }, label, hint, presence),
    about,
    body,
    mistakes,
  );

  const isGroup = schema.variants.length > 0 || ["object", "array"].includes(schema.type);
  /** @type {Editor | undefined} */
  let editor;
  function draw() {
    element.classList.toggle("absent", !send.checked);
    body.hidden = isGroup && !send.checked;
    if (!editor && !body.hidden) {
      editor = editorOf(schema, value === undefined ? preset : value, depth + 1);
      const target = editor.control ?? editor.element;
      target.id = label.htmlFor = newID();
      target.setAttribute("aria-labelledby", label.id);
      target.setAttribute("aria-describedby", `${hint.id} ${about.id} ${mistakes.id}`);
      if (editor.control) target.setAttribute("aria-required", String(required));
      else target.setAttribute("role", "group");
      fill(body, editor.element);
    }
    editor?.control?.setAttribute("placeholder", send.checked ? (schema.type === "string" ? "empty" : "") : "not sent");
  }
  send.addEventListener("input", draw);
  body.addEventListener("input", () => {
    send.checked = true;
    draw();
  });
  draw();
  return {
    element,
    read: () => (send.checked ? editor?.read() : undefined),
    walk(path, visit) {
      visit(path + keyStep(name), { control: editor?.control, mistakes });
      editor?.walk?.(path + keyStep(name), visit);
    },
  };
}

/**
 * @param {Schema} schema
 * @param {Members} value
 * @param {number} depth
 * @param {string} [tag]
 * @returns {Editor}
 */
function objectEditor(schema, value, depth, tag) {
  const properties = schema.properties;
  const fields = new Map(properties.map((p) => [p.name, propertyField(p, value.get(p.name), depth)]));
  const others = [...value].filter(([key]) => !fields.has(key));
  const entries = rows(schema.child("additionalProperties"), others, depth, schema.isMap ? "Add entry" : "", true);
  const element = h(
    "div",
    { class: "group" },
    [...fields].map(([name, field]) => name !== tag && field.element),
    !schema.isMap && others.length > 0 && h("p", { class: "field-about" }, "These keys are not in the schema:"),
    (schema.isMap || others.length > 0) && entries.element,
  );
  return {
    element,
    read() {
      const members = new Members();
      for (const [key, field] of [...fields, ...entries.list()]) {
        const member = field.read();
        if (member !== undefined) members.set(key, member);
      }
      return members;
    },
    walk(path, visit) {
      for (const [name, field] of fields) {
        if (name !== tag) field.walk(path, visit);
      }
      for (const [key, entry] of entries.list()) entry.walk(path + keyStep(key), visit);
    },
  };
}

/**
 * @param {Schema} schema of an item
 * @param {Value[]} value
 * @param {number} depth
 * @returns {Editor}
 */
function listEditor(schema, value, depth) {
  /** @type {[string, Value][]} */
  const start = value.map((item) => ["", item]);
  const items = rows(schema, start, depth, "Add item", false);
  return {
    element: h("div", { class: "group" }, items.element),
    read: () => items.list().map(([, item]) => item.read() ?? null),
    walk(path, visit) {
      for (const [i, [, item]] of items.list().entries()) item.walk(`${path}[${i}]`, visit);
    },
  };
}

/**
 * Returns the items of a list or the entries of a map, which can be added and removed.
 * @param {Schema} schema of a value
 * @param {[string, Value][]} start
 * @param {number} depth
 * @param {string} addLabel "" if none can be added
 * @param {boolean} keyed
 */
function rows(schema, start, depth, addLabel, keyed) {
  /** @type {Map<HTMLInputElement, Field>} */
  const fields = new Map();
  const adder = button(addLabel, () => {
    const first = add("", undefined).querySelector("input, textarea, select, button");
    if (first instanceof HTMLElement) first.focus();
    changed(element);
  });
  adder.hidden = addLabel === "";
  const element = h("div", { class: "rows" }, adder);
  /**
   * @param {string} name
   * @param {Value | undefined} value
   */
  function add(name, value) {
    const key = h("input", { type: "text", class: "row-key", "aria-label": "Key", placeholder: "key", value: name });
    const editor = editorOf(schema, value, depth + 1);
    const mistakes = h("p", { id: newID(), class: "field-mistakes" });
    editor.control?.setAttribute("aria-label", keyed ? "Value" : "Item");
    editor.control?.setAttribute("aria-describedby", mistakes.id);
    const remove = button("Remove", drop, "quiet");
    const row = h(
      "div",
      { class: "row" },
      keyed && key,
      h("div", { class: "row-value" }, editor.element, mistakes),
      remove,
    );
    function drop() {
      fields.delete(key);
      row.remove();
      adder.focus();
      changed(element);
    }
    fields.set(key, {
      element: row,
      read: editor.read,
      walk(path, visit) {
        visit(path, { control: editor.control, mistakes });
        editor.walk?.(path, visit);
      },
    });
    adder.before(row);
    return row;
  }
  for (const [name, value] of start) add(name, value);
  /** @returns {[string, Field][]} */
  const list = () => [...fields].map(([key, field]) => [key.value, field]);
  return { element, list };
}

/**
 * Returns a menu of variants over the form of the chosen one. What was typed for another is kept.
 * @param {Schema[]} variants
 * @param {Value | undefined} value
 * @param {number} depth
 * @returns {Editor}
 */
function unionEditor(variants, value, depth) {
  const first = value === undefined ? onlyValue(variants) : closest(variants, value);
  if (first < 0 && value !== undefined) return anyEditor(value);
  const control = menu(
    variants.map((variant) => variant.label),
    first,
  );
  const body = h("div", { class: "stack" });
  /** @type {Editor[]} */
  const editors = [];
  const chosen = () => editors[Number(control.value)];
  function draw() {
    const i = Number(control.value);
    const variant = variants[i];
    if (variant) editors[i] ??= editorOf(variant, i === first ? value : undefined, depth + 1, variant.tag?.name);
    chosen()?.control?.setAttribute("aria-label", "Value");
    const about = variant?.text("description");
    fill(body, about && h("p", { class: "field-about" }, about), chosen()?.element);
  }
  control.addEventListener("input", draw);
  draw();
  return {
    element: h("div", { class: "stack union" }, control, body),
    control,
    read: () => chosen()?.read(),
    walk: (path, visit) => chosen()?.walk?.(path, visit),
  };
}

/**
 * Returns the index of the only variant beside null, or -1.
 * @param {Schema[]} variants
 */
function onlyValue(variants) {
  const [only, second] = variants.filter((variant) => variant.type !== "null");
  return only && !second ? variants.indexOf(only) : -1;
}

/**
 * Returns the index of the variant that a value resembles and that knows most of its keys, or -1.
 * @param {Schema[]} variants
 * @param {Value} value
 */
function closest(variants, value) {
  const scores = variants.map((variant) =>
    variant.resembles(value)
      ? variant.properties.filter((p) => value instanceof Members && value.has(p.name)).length
      : -1,
  );
  const best = Math.max(...scores);
  return best < 0 ? -1 : scores.indexOf(best);
}
