// Shows the pictures, sounds and files that come with a result. A link is shown as text, and never followed.

import { h } from "../ui/dom.js";
import { count, textBlock } from "../ui/widgets.js";

/** @param {import("./app.js").Media} media */
export function mediaView({ mime_type: fullType = "", data = "", uri, name }) {
  const type = /^[\w.+-]+\/[\w.+-]+/.exec(fullType.toLowerCase())?.[0] ?? "";
  const bytes = atob(data);
  // Each part is isolated, so that a name cannot turn the direction of those after it.
  const caption = [name, uri, type, data && count(bytes.length, "byte")]
    .filter(Boolean)
    .flatMap((part, i) => [i > 0 && " · ", h("bdi", {}, part)]);
  return h(
    "figure",
    { class: "section" },
    data && content(type, data, bytes, name),
    h("figcaption", { class: "prose muted" }, caption),
  );
}

/**
 * @param {string} type
 * @param {string} data in base64
 * @param {string} bytes a character for each
 * @param {string} [name]
 */
function content(type, data, bytes, name) {
  const src = `data:${type};base64,${data}`;
  if (type.startsWith("image/")) return h("img", { class: "picture", src, alt: name || "The picture in the result" });
  if (type.startsWith("audio/")) return h("audio", { src, controls: true });
  if (!/^text\/|json$|xml$|yaml$/.test(type)) return null;
  return textBlock(new TextDecoder().decode(Uint8Array.from(bytes, (character) => character.charCodeAt(0))));
}
