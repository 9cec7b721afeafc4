// Asks the user whether a confirm tool may run.

import { byId } from "./dom.js";
import { jsonView } from "./json-view.js";
import { parse } from "./json.js";

const dialog = byId("approval");

// Resolves to true only for the Approve button: Escape denies.
export function confirmCall(question) {
  byId("approval-tool").textContent = question.tool;
  byId("approval-description").textContent = question.description;
  byId("approval-arguments").replaceChildren(jsonView(parse(question.arguments)));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "approve"), { once: true }));
}

byId("approve").addEventListener("click", () => dialog.close("approve"));
byId("deny").addEventListener("click", () => dialog.close());
