// Shows the server's estimate of how much a model has to read.

import { element } from "./dom.js";

export const tokenCount = (count, className) =>
  element("span", { class: className, title: "Estimated" }, `${count.toLocaleString("en-US")} ${count === 1 ? "token" : "tokens"}`);
