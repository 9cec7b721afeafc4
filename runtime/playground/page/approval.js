// Asks the user whether a confirm tool may run, one question at a time.

import { byId, isRepeat } from "./dom.js";
import { jsonView } from "./json-view.js";
import { parse } from "./json.js";
import { runInWords } from "./run.js";

// Approve stays off for this long, so that a click which was meant for something else cannot land on it.
const readingPause = 700;

const dialog = byId("approval");
const approve = byId("approve");
let waiting = []; // the first is shown
let pauseTimer;

// decide is told true only for the Approve button. It is not called for a question that is withdrawn.
export function askUser(question, decide) {
  waiting.push({ question, decide });
  if (waiting.length === 1) showFirst();
}

export function withdraw(ids) {
  const [first] = waiting;
  waiting = waiting.filter(({ question }) => !ids.includes(question.id));
  if (waiting[0] !== first) showFirst();
}

function showFirst() {
  dialog.close();
  if (waiting.length === 0) return;
  const [{ question }] = waiting;
  byId("approval-tool").textContent = question.tool;
  byId("approval-description").textContent = question.description;
  byId("approval-run").textContent = runInWords(question.run);
  byId("approval-arguments").replaceChildren(jsonView(parse(question.arguments)));
  pause();
  dialog.showModal();
}

function pause() {
  approve.disabled = true;
  clearTimeout(pauseTimer);
  pauseTimer = setTimeout(() => (approve.disabled = false), readingPause);
}

function answer(approved) {
  waiting.shift()?.decide(approved);
  showFirst();
}

approve.addEventListener("click", (event) => isRepeat(event) || answer(true));
byId("deny").addEventListener("click", (event) => isRepeat(event) || answer(false));
dialog.addEventListener("keydown", (event) => event.key === "Enter" && isRepeat(event) && event.preventDefault());
// Escape denies. The event comes late, so after showFirst's own close the dialog may be open again.
dialog.addEventListener("close", () => dialog.open || answer(false));
// Someone who keeps clicking has not read the question, nor has someone who was in another tab.
dialog.addEventListener("pointerdown", () => approve.disabled && pause());
document.addEventListener("visibilitychange", pause);
// Back leaves the questions.
addEventListener("hashchange", () => {
  while (waiting.length > 0) answer(false);
});
