// Shows JSON text, indented and coloured.

import { inBatches } from "./batches.js";
import { button, element } from "./dom.js";
import { print, stringify } from "./json.js";

// Past this many tokens or characters, an element for each token would stall the page.
const mostColoured = 40_000;
const mostCharacters = 200_000;
// A longer string is shown in parts, so that what follows it stays in reach.
const longString = 10_000;

const inParts = (text, first) => (text.length <= first ? text : inBatches(text.length, first, "characters", (start, end) => [text.slice(start, end)]));

export function jsonView(value) {
  const pre = element("pre", { tabindex: 0 });
  const pieces = [];
  let characters = 0;
  print(value, (piece, kind) => {
    pieces.push([piece, kind]);
    characters += Math.min(piece.length, longString);
  });
  if (pieces.length > mostColoured || characters > mostCharacters) {
    pre.append(inParts(pieces.map(([piece]) => piece).join(""), mostCharacters));
  } else {
    for (const [piece, kind] of pieces) pre.append(kind ? element("span", { class: `json-${kind}` }, inParts(piece, longString)) : piece);
  }
  return element("div", { class: "json" }, pre, navigator.clipboard && copyButton(value));
}

function copyButton(value) {
  const copy = button("Copy", {
    class: "quiet",
    onclick: async () => {
      copy.textContent = await navigator.clipboard.writeText(stringify(value)).then(() => "Copied", () => "Not copied");
      setTimeout(() => (copy.textContent = "Copy"), 1200);
    },
  });
  return copy;
}
