// Holds each tool's latest call. A call goes on while another tool is shown.

import { currentArguments, showProblems } from "./arguments.js";
import { Call } from "./call.js";
import { byId } from "./dom.js";
import { showElsewhere } from "./elsewhere.js";
import { showCall } from "./result.js";
import { currentRun } from "./run.js";
import { keep } from "./storage.js";

// A browser opens six connections to a server, and the page needs some for answers and listings.
const mostRunning = 4;

const left = {
  label: "interrupted",
  message: "The page was left before the result came, which cancels a call and denies an open approval. What the tool had done stays done.",
};

const calls = new Map();
const unseen = new Set(); // calls that run, or that ended while their tool was not shown
let shown;

const running = () => [...calls.values()].filter((call) => call.isRunning);

// Shows the call of the tool whose form is shown, if any is.
export function showCalls(tool) {
  const isOther = tool !== shown;
  shown = tool;
  if (isOther) markProblems();
  redrawCalls();
}

export function redrawCalls() {
  const call = calls.get(shown);
  if (call && !call.isRunning) unseen.delete(call);
  byId("cancel").hidden = !call?.isRunning;
  showCall(call);
  showElsewhere([...unseen].filter((other) => other !== call), dismiss);
}

function dismiss(call) {
  unseen.delete(call);
  redrawCalls();
}

function markProblems() {
  const call = calls.get(shown);
  if (shown) showProblems(call?.outcome?.error?.problems ?? [], call?.text);
}

function changed(call) {
  if (call.tool === shown && !call.isRunning) markProblems();
  redrawCalls();
}

function add(tool, run, text) {
  const last = calls.get(tool);
  unseen.delete(last);
  for (const file of last?.files ?? []) file.release();
  const call = new Call(tool, run, text, changed);
  calls.set(tool, call);
  unseen.add(call);
  return call;
}

// Calls the tool that is shown, unless it is running, and settles when the call has ended.
export async function callTool() {
  if (calls.get(shown)?.isRunning) return;
  const { text, faults } = currentArguments();
  const call = add(shown, currentRun(), text);
  if (faults.length > 0) {
    call.fail({ label: "not sent", message: "The form has a problem.", problems: faults });
  } else if (running().length > mostRunning) {
    call.fail({ label: "not sent", message: `${mostRunning} calls are running. Wait for one, or cancel it.` });
  } else {
    markProblems();
    redrawCalls();
    await call.start();
  }
}

byId("cancel").addEventListener("click", () => {
  calls.get(shown).cancel();
  byId("call").focus();
});

// A browser may break a call's connection just before it leaves the page, so those calls are kept too.
const unsettled = () => [...calls.values()].filter((call) => call.isRunning || call.failure?.isUncertain).map((call) => call.tool);
for (const tool of keep("calls", unsettled) ?? []) add(tool).fail(left);
addEventListener("pagehide", () => running().forEach((call) => call.fail({ ...left, isUncertain: true })));
