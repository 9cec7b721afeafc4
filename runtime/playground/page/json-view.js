// Shows JSON text, indented and coloured.

import { button, element } from "./dom.js";
import { print, stringify } from "./json.js";

// Past this, an element for each token would stall the page.
const mostColoured = 200_000;

export function jsonView(value) {
  const text = stringify(value);
  const pre = element("pre", { tabindex: 0 });
  if (text.length > mostColoured) pre.textContent = text;
  else print(value, (piece, kind) => pre.append(kind ? element("span", { class: `json-${kind}` }, piece) : piece));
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
