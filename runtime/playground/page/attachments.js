// Offers the files in a result for download, and shows those that are pictures.

import { element } from "./dom.js";

// Only raster types: an SVG is markup.
const pictures = ["image/png", "image/jpeg", "image/gif", "image/webp"];

export const attachments = (files = []) =>
  files.map(({ name, media_type: type, data }) =>
    element(
      "div",
      { class: "attachment" },
      element("a", { href: `data:application/octet-stream;base64,${data ?? ""}`, download: name }, name || "file"),
      element("span", { class: "aside" }, type),
      pictures.includes(type) && element("img", { src: `data:${type};base64,${data}`, alt: name }),
    ));
