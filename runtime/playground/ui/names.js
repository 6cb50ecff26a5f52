// Text and names as someone who is no programmer should see them.

import { invisible } from "./json.js";

/**
 * Spells out the characters that would hide, or reorder the text around them.
 * @param {string} text
 */
export const visible = (text) =>
  text.replace(/\r\n/g, "\n").replace(invisible, (found) => {
    const code = found.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    return "\n\t".includes(found) ? found : `⟨U+${code}⟩`;
  });

/**
 * Makes "Order id" of order_id and orderId.
 * @param {string} name
 */
export function title(name) {
  const words = visible(name)
    .replace(/(?<=.)__(?=.)/g, ": ")
    .replace(/(?<=.)_(?=.)/g, " ")
    .replace(/(?<=\p{Ll})\p{Lu}\p{Ll}?/gu, (start) => ` ${start.length > 1 ? start.toLowerCase() : start}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}
