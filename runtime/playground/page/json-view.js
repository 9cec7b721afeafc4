// Shows JSON text, indented and coloured.

import { button, element } from "./dom.js";
import { print, stringify } from "./json.js";

// Past this many tokens, an element for each would stall the page.
const mostColoured = 40_000;

// Nobody reads a file's base64, and Copy still gives all of it.
function shortened(quoted) {
  if (quoted.length < 4096 || /[^A-Za-z0-9+/=]/.test(quoted.slice(1, -1))) return quoted;
  return `${quoted.slice(0, 65)}… (${quoted.length - 2} characters of base64)"`;
}

export function jsonView(value) {
  const text = stringify(value);
  const pre = element("pre", { tabindex: 0 });
  const pieces = [];
  print(value, (piece, kind) => pieces.push([kind === "string" ? shortened(piece) : piece, kind]));
  if (pieces.length > mostColoured) pre.textContent = pieces.map(([piece]) => piece).join("");
  else for (const [piece, kind] of pieces) pre.append(kind ? element("span", { class: `json-${kind}` }, piece) : piece);
  return element("div", { class: "json" }, pre, navigator.clipboard && copyButton(text));
}

function copyButton(text) {
  const copy = button("Copy", {
    class: "quiet",
    onclick: async () => {
      copy.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Not copied");
      setTimeout(() => (copy.textContent = "Copy"), 1200);
    },
  });
  return copy;
}
