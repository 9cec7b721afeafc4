// Offers the files in a result for download, and shows those that are pictures.

import { element } from "./dom.js";

// Only raster types: an SVG is markup.
const pictures = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const mostShown = 20;

function* filesIn(value) {
  if (!(value instanceof Map || Array.isArray(value))) return;
  const [name, type, data] = ["name", "media_type", "data"].map((key) => value.get?.(key));
  if ([name, type, data].every((part) => typeof part === "string")) yield { name, type, data };
  else for (const item of value.values()) yield* filesIn(item);
}

export const attachments = (value) =>
  [...filesIn(value)].slice(0, mostShown).map(({ name, type, data }) =>
    element(
      "div",
      { class: "attachment" },
      element("a", { href: `data:application/octet-stream;base64,${data}`, download: name }, name || "file"),
      element("span", { class: "aside" }, type),
      pictures.includes(type) && element("img", { src: `data:${type};base64,${data}`, alt: name }),
    ));
