// The entries of the log, as sentences.

import { h } from "../ui/dom.js";
import { title, visible } from "../ui/names.js";
import { readable } from "./words.js";

/** @typedef {import("./client.js").Entry} Entry */

/**
 * @param {Entry} entry
 * @returns {[string, import("../ui/widgets.js").Tone]}
 */
function sentence({ event, by, result, edited = [] }) {
  const who = by ? ` by ${by}` : "";
  switch (event) {
    case "request":
      return [`Requested${who}`, "warn"];
    case "decision":
      return [`${title(result ?? "decided")}${who}`, result === "denied" ? "bad" : "good"];
    case "edit":
      return [`${edited.map(title).join(", ")} changed${who}`, "info"];
    case "expiry":
      return ["Expired", ""];
    case "withdrawal":
      return ["Withdrawn", ""];
    case "start":
      return ["Started", "info"];
    case "outcome":
      if (result === "unknown") return ["Cut off, and may have taken effect", "warn"];
      if (result === "denied") return ["Did not run", ""];
      return result === "ok" ? ["Succeeded", "good"] : ["Failed", "bad"];
    default:
      return [title(event), ""];
  }
}

/** @param {Entry} entry */
export function logRow(entry) {
  const [words, tone] = sentence(entry);
  const time = new Date(entry.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const { args = "{}" } = entry;
  const repeatsDenial =
    entry.event === "outcome" && entry.result === "denied" && /the user denied/.test(entry.reason ?? "");
  const reason = !repeatsDenial && entry.reason;
  return h(
    "div",
    { class: `entry ${tone}`, role: "listitem" },
    h(
      "div",
      { class: "line spread" },
      h("p", {}, h("strong", {}, title(entry.tool ?? entry.name)), " · ", visible(words)),
      h("time", { class: "muted", datetime: entry.time }, time),
    ),
    reason && h("p", { class: "prose muted" }, visible(reason)),
    args !== "{}" && h("details", {}, h("summary", {}, "Details"), readable(args)),
  );
}
