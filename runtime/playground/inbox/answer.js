// The controls with which a person answers one request.

import { fill, h, newID } from "../ui/dom.js";
import { Form } from "../ui/form.js";
import { Members, parse, stringify } from "../ui/json.js";
import { button, notice } from "../ui/widgets.js";
import { readable, schemaOf } from "./words.js";

/** @typedef {import("./client.js").Request} Request */
/** @typedef {Record<string, string | false | undefined>} Decision its members as JSON text, or false if absent */

/**
 * @param {string} label
 * @param {string} schema
 * @param {string} [text]
 */
function plainForm(label, schema, text) {
  const root = parse(schema);
  return new Form(label, root instanceof Members ? stringify(root.set("x-plain", true)) : schema, text);
}

/** @param {string} label */
function textField(label) {
  const control = h("textarea", { id: newID(), rows: "2" });
  return { control, element: h("div", { class: "field" }, h("label", { for: control.id }, label), control) };
}

/**
 * Returns what a form holds. Throws if that is not one JSON value.
 * @param {Form} form
 * @param {string} ifEmpty
 */
function jsonOf(form, ifEmpty) {
  const text = form.text.trim() || ifEmpty;
  try {
    JSON.parse(text);
  } catch {
    throw new Error("What you typed is not valid JSON. Correct it, and try again.");
  }
  return text;
}

/**
 * @param {Request} request
 * @param {HTMLElement} details shows the arguments, and their form while they are edited
 * @param {boolean} mayEdit
 * @param {(decide: () => Decision) => void} send
 * @param {() => void} onStep is told when another question takes the place of the first
 */
export function answerControls(request, details, mayEdit, send, onStep) {
  const { approval, external, inquiry } = request;
  const input = request.input_schema && !inquiry ? plainForm("Your answer", request.input_schema) : undefined;
  const result = external || inquiry ? new Form("Result", '{"type":"string"}') : undefined;
  const resultHint = h("p", { class: "muted" }, "For a number or a result with several parts, choose JSON.");
  /** @type {Form | undefined} */
  let edited;
  const element = h("div", { class: "stack" });
  /** @param {...import("../ui/dom.js").Child} buttons */
  const choices = (...buttons) => h("div", { class: "choices" }, buttons);

  const accept = () => ({
    approve: approval && "true",
    args: edited && jsonOf(edited, "{}"),
    input: input && jsonOf(input, "{}"),
    result: result && `{"json":${jsonOf(result, '""')}}`,
  });

  function start() {
    if (inquiry) return startInquiry();
    const label = edited ? "Approve with changes" : approval ? "Approve" : "Send";
    fill(
      element,
      input?.element,
      result && [result.element, resultHint],
      choices(
        button(label, () => send(accept), "primary"),
        mayEdit && approval && !external && button(edited ? "Undo changes" : "Edit", toggleEdit),
        external && button("It failed…", fail),
        button("Deny…", () => deny("Deny"), "danger"),
      ),
    );
  }

  function startInquiry() {
    const again = () => ({ input: '{"action":"run_again"}' });
    const done = () => ({ input: JSON.stringify({ action: "use_result", result: result && jsonOf(result, '""') }) });
    const twice = notice("warn", "If it did take effect, it will happen twice.");
    fill(
      element,
      notice("warn", "This was cut off, and may or may not have taken effect. Check that before you answer."),
      choices(
        button("It took effect…", () => confirm("Mark as done", "primary", done, result?.element, resultHint)),
        button("Run it again…", () => confirm("Run it again", "primary", again, twice)),
        button("Give up…", () => deny("Give up"), "danger"),
      ),
    );
  }

  /**
   * Shows the second step of an answer.
   * @param {string} label
   * @param {"primary" | "danger"} look
   * @param {() => Decision} decide
   * @param {...(HTMLElement | undefined)} content
   */
  function confirm(label, look, decide, ...content) {
    const back = button("Back", () => {
      start();
      element.closest("article")?.focus();
    });
    onStep();
    fill(
      element,
      content,
      choices(
        button(label, () => send(decide), look),
        back,
      ),
    );
    (element.querySelector("textarea") ?? back).focus();
  }

  /** @param {string} label */
  function deny(label) {
    const { control, element: field } = textField("Reason (optional)");
    confirm(label, "danger", () => ({ deny: "true", reason: JSON.stringify(control.value.trim()) }), field);
  }

  function fail() {
    const { control, element: field } = textField("What went wrong?");
    const failure = () => JSON.stringify(control.value.trim() || "the work could not be done");
    confirm("Report the failure", "danger", () => ({ approve: approval && "true", failure: failure() }), field);
  }

  function toggleEdit() {
    edited = edited ? undefined : plainForm("Details", JSON.stringify(schemaOf(parse(request.args))), request.args);
    const secrets = edited && request.args.includes('"***"') && "Leave *** as it is to keep the hidden value.";
    fill(details, edited?.element ?? readable(request.args), secrets && h("p", { class: "muted" }, secrets));
    start();
    /** @type {HTMLElement | null} */
    const first = details.querySelector("input, textarea, select");
    (first ?? details.closest("article"))?.focus();
  }

  start();
  return {
    element,
    /** @param {string} message */
    showMistakes(message) {
      for (const form of [edited, input, result]) form?.showMistakes(message.replace(/^.*invalid \w+: /, ""));
    },
  };
}
