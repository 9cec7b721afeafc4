// Shows how a call is going and how it ended.

import { focusProblem } from "./arguments.js";
import { attachmentsView, linksView } from "./attachments.js";
import { badge, button, byId, element } from "./dom.js";
import { jsonView } from "./json-view.js";
import { parse } from "./json.js";
import { staleness } from "./program.js";
import { currentRun, runInWords } from "./run.js";
import { tokenCount } from "./tokens.js";

const pending = {
  label: "waits for approval",
  tone: "warn",
  message: "The call has not run. Your application's approver will decide later, and this page cannot answer for it.",
};

let drawn = null;

// Returns {label, message, tone} for a call that has ended without a result.
export function failureOf({ failure, outcome }) {
  const error = outcome?.error;
  if (error?.code === "pending") return pending;
  return error ? { label: error.code.replaceAll("_", " "), message: error.detail } : failure;
}

export function stateBadge(call) {
  if (call.isRunning) return badge("running", "accent");
  const failure = failureOf(call);
  return failure ? badge(failure.label, failure.tone ?? "bad") : badge("ok", "good");
}

export function showCall(call) {
  const caveats = call?.status ? caveatsOf(call) : [];
  byId("caveats").replaceChildren(...caveats.map(({ words }) => element("li", {}, words)));
  byId("status").replaceChildren(...(call ? badges(call) : []), ...caveats.map(({ label }) => badge(label, "warn")));
  // Drawing the same result again would lose the selection and the place in it.
  const ended = call && !call.isRunning ? call : null;
  if (ended && ended === drawn) return;
  drawn = ended;
  byId("result").replaceChildren(...content(call));
}

// Returns the ways in which a call differs from one that would be made now.
function caveatsOf({ run, status }) {
  const caveats = [];
  const now = currentRun();
  if (JSON.stringify(run) !== JSON.stringify(now)) {
    const variables = run.vars === now.vars ? "" : ", with other variables";
    caveats.push({ label: "another Run", words: `This call was made ${runInWords(run)}${variables}.` });
  }
  const stale = staleness(status);
  if (stale) caveats.push({ label: "old build", words: stale });
  return caveats;
}

function badges(call) {
  const { cached, milliseconds, error, tokens } = call.outcome ?? {};
  return [
    stateBadge(call),
    cached && badge("cache hit", "accent"),
    call.outcome && badge(duration(milliseconds)),
    call.outcome && !error && tokenCount(tokens, "badge"),
  ].filter(Boolean);
}

function content(call) {
  if (!call) return [element("p", { class: "empty" }, "Call the tool to see its result.")];
  if (call.isRunning) return [progressView(call.progress)];
  if (call.problems) {
    const more = call.outcome?.error.capped && element("li", {}, "Checking stopped here; there may be more.");
    return [element("ul", { class: "problems" }, call.problems.map(problemItem), more)];
  }
  const failure = failureOf(call);
  if (failure) return [element("p", { class: failure === pending ? "body" : "error" }, failure.message)];
  const { result, text, links } = call.outcome;
  return [jsonView(parse(result)), text && jsonView(text), attachmentsView(call.files), linksView(links)].filter(Boolean);
}

function progressView({ done, total, message } = {}) {
  const bar = element("progress", total > 0 ? { max: total, value: done } : {});
  return element("div", { class: "body" }, bar, element("p", { class: "muted" }, message));
}

// A problem that the form found has a label, since its path may lead through an entry that has no key.
const problemItem = ({ path, label = path, message }) =>
  element("li", {}, label && button(label, { class: "link", onclick: () => focusProblem(path) }), ` ${message}`);

function duration(ms) {
  if (ms < 1) return `${Math.round(ms * 1000)} µs`;
  return ms < 1000 ? `${ms.toFixed(1)} ms` : `${(ms / 1000).toFixed(2)} s`;
}
