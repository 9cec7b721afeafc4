// The files and links of a result. Files are offered for download, and pictures are shown.

import { inBatches } from "./batches.js";
import { element } from "./dom.js";

// Only raster types: an SVG is markup.
const pictures = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/avif"];
const firstShown = 50;

export class Attachment {
  #pieces = [];
  #url;

  constructor({ name, media_type: type }) {
    Object.assign(this, { name, type });
  }

  append(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    this.#pieces.push(new Blob([bytes]));
  }

  // The type is never the file's own, or the link would open a tool's HTML as a page of this origin.
  get url() {
    this.#url ??= URL.createObjectURL(new Blob(this.#pieces, { type: "application/octet-stream" }));
    return this.#url;
  }

  release() {
    if (this.#url) URL.revokeObjectURL(this.#url);
  }
}

const isPicture = (type) => pictures.includes(type.split(";")[0].trim().toLowerCase());

const attachmentView = ({ name, type, url }) =>
  element(
    "div",
    { class: "attachment" },
    element("a", { href: url, download: name || "file" }, name || "file"),
    element("span", { class: "aside" }, type),
    isPicture(type) && element("img", { src: url, alt: name }),
  );

export const attachmentsView = (files) =>
  inBatches(files.length, firstShown, "files", (start, end) => files.slice(start, end).map(attachmentView));

// Only a web address can be followed: another scheme might run a script or start a program.
const linkView = ({ uri, name, title }) =>
  element(
    "div",
    { class: "attachment" },
    /^https?:\/\//i.test(uri) ? element("a", { href: uri, target: "_blank", rel: "noreferrer" }, uri) : element("code", {}, uri),
    element("span", { class: "aside" }, title || name),
  );

export const linksView = (links = []) => inBatches(links.length, firstShown, "links", (start, end) => links.slice(start, end).map(linkView));
