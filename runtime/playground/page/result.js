// Shows how a call is going and how it ended.

import { focusProblem } from "./arguments.js";
import { attachments } from "./attachments.js";
import { badge, button, byId, element } from "./dom.js";
import { jsonView } from "./json-view.js";
import { parse } from "./json.js";
import { tokenCount } from "./tokens.js";

function show(state, badges, ...content) {
  byId("result").dataset.state = state;
  byId("status").replaceChildren(...badges.filter(Boolean));
  byId("result").replaceChildren(...content);
}

export const showNothing = () => show("none", [], element("p", { class: "empty" }, "Call the tool to see its result."));

export function showProgress({ done, total, message } = {}) {
  const bar = element("progress", total > 0 ? { max: total, value: done } : {});
  show("running", [badge("running", "accent")], element("div", { class: "body" }, bar, element("p", { class: "muted" }, message)));
}

export const showFailure = (label, message, time) => show("failed", [badge(label, "bad"), time], element("p", { class: "error" }, message));

export function showOutcome({ result, files, tokens, cached, error, milliseconds }) {
  const time = badge(duration(milliseconds));
  if (!error) {
    const badges = [badge("ok", "good"), cached && badge("cache hit", "accent"), time, tokenCount(tokens, "badge")];
    show("done", badges, jsonView(parse(result)), ...attachments(files));
  } else if (error.problems) {
    const more = error.capped && element("li", {}, "Checking stopped here; there may be more.");
    show("failed", [badge("invalid arguments", "bad"), time], element("ul", { class: "problems" }, error.problems.map(problemItem), more));
  } else {
    showFailure(error.code.replaceAll("_", " "), error.detail, time);
  }
}

const problemItem = ({ path, message }) =>
  element("li", {}, path && button(path, { class: "link", onclick: () => focusProblem(path) }), ` ${message}`);

function duration(ms) {
  if (ms < 1) return `${Math.round(ms * 1000)} µs`;
  return ms < 1000 ? `${ms.toFixed(1)} ms` : `${(ms / 1000).toFixed(2)} s`;
}
