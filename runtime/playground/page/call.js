// Makes a call, one at a time, and follows it to its outcome.

import { ask, events } from "./api.js";
import { confirmCall } from "./approval.js";
import { argumentsText, showProblems } from "./arguments.js";
import { byId } from "./dom.js";
import { showFailure, showNothing, showOutcome, showProgress } from "./result.js";
import { currentRun } from "./run.js";

let running;

function setRunning(controller) {
  running = controller;
  byId("cancel").hidden = !running;
}

export async function callTool(tool) {
  if (running) return;
  const mine = new AbortController();
  setRunning(mine);
  showProblems([]);
  showProgress();
  try {
    const outcome = await follow(events("call", { tool, run: currentRun(), text: argumentsText() }, mine.signal));
    showProblems(outcome.error?.problems ?? []);
    showOutcome(outcome);
  } catch (error) {
    if (!mine.signal.aborted) showFailure(error.code?.replaceAll("_", " ") ?? "failed", error.message);
  } finally {
    if (running === mine) setRunning(undefined);
  }
}

async function follow(stream) {
  for await (const { progress, question, outcome } of stream) {
    if (outcome) return outcome;
    if (progress) showProgress(progress);
    if (question) await answer(question);
  }
  throw new Error("The server ended the call without a result.");
}

async function answer(question) {
  try {
    await ask("answer", { question: question.id, approved: await confirmCall(question) });
  } catch (error) {
    if (error.code !== "not_found") throw error; // the call has ended meanwhile, and its outcome says why
  }
}

function stop() {
  running?.abort();
  setRunning(undefined);
}

export function forgetCall() {
  stop();
  showNothing();
}

byId("cancel").addEventListener("click", () => {
  stop();
  showFailure("canceled", "You canceled the call.");
  byId("call").focus();
});
