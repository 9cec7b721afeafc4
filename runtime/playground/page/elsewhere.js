// Says what becomes of the calls whose tools are not shown.

import { button, byId, element } from "./dom.js";
import { failureOf, stateBadge } from "./result.js";

let listed = [];

// dismiss takes a call that has ended off the list.
export function showElsewhere(calls, dismiss) {
  // Progress must not replace a button while it is being pressed.
  const next = calls.flatMap((call) => [call, call.isRunning]);
  if (next.length === listed.length && next.every((item, i) => item === listed[i])) return;
  listed = next;
  const entry = (call) =>
    element(
      "li",
      { class: "row" },
      element("a", { href: `#/${call.tool}`, class: "code" }, call.tool),
      stateBadge(call),
      element("span", { class: "muted grow" }, failureOf(call)?.message),
      button(call.isRunning ? "Cancel" : "Dismiss", { class: "quiet", onclick: () => (call.isRunning ? call.cancel() : dismiss(call)) }),
    );
  byId("elsewhere").replaceChildren(...calls.map(entry));
}
