// Keeps the form and the JSON beside it in step. The JSON is what a call sends.

import { button, byId, element, showError } from "./dom.js";
import { drafts, parameterNames } from "./drafts.js";
import { ruleFinder } from "./form/facts.js";
import { Field } from "./form/field.js";
import { pointerSteps } from "./form/schema.js";
import { sendable } from "./form/unsent.js";
import { oneLine, parse, stringify } from "./json.js";
import { setReported, showMarks, textAt } from "./marks.js";

// A text box lays out all of its text at each change, so longer JSON follows the form only in a pause.
const longText = 20_000;
const typingPause = 500;

const raw = byId("raw");
const holder = byId("form");
let tool, keys, form, root, shownExamples, rawTimer;
let text = "";
let faults = [];

// faults are the problems that keep the form from being sent.
export const currentArguments = () => ({ text, faults });

// Shows a tool's form, with what was last typed for it. An unchanged tool keeps its form and the focus in it.
export function showArguments(next) {
  showExamples(next.examples);
  if (tool?.name === next.name && tool.inputSchema === next.inputSchema) return;
  tool = next;
  keys = parameterNames(tool);
  form = { root: parse(tool.inputSchema), changed: formEdited, dynamic: tool.dynamicInputs ?? [], findRule: ruleFinder(tool.rules) };
  showDraft(drafts.get(tool.name));
}

function showDraft(draft) {
  build(undefined);
  setReported(root, []);
  readForm();
  if (draft) {
    text = draft.text;
    readText(draft.unsent ?? text);
  }
  writeRaw();
}

// Offers each example as a button that fills the form. Unchanged examples keep their buttons, and so the focus.
function showExamples(examples) {
  if (JSON.stringify(examples) === shownExamples) return;
  shownExamples = JSON.stringify(examples);
  byId("examples").hidden = examples.length === 0;
  byId("examples").replaceChildren(element("span", { class: "muted" }, "Examples"), ...examples.map(exampleButton));
}

function exampleButton(json) {
  const example = parse(json);
  const onclick = () => {
    raw.value = stringify(example);
    rawEdited();
  };
  return button(oneLine(example), { class: "code", title: "Fill the form with this example", onclick });
}

function build(value) {
  root = new Field(form, form.root, value, { required: true });
  holder.replaceChildren(root.element);
}

function readForm() {
  const checked = sendable(root.get());
  text = stringify(checked.value ?? new Map());
  faults = checked.faults;
  setRawError("");
  showMarks(root, faults);
}

function readText(json) {
  try {
    const value = parse(json.trim() || "{}");
    build(value);
    faults = sendable(value).faults;
    setRawError("");
    showMarks(root, faults);
  } catch (error) {
    faults = []; // the text is sent as it stands, for the server to word
    setRawError(error.message);
  }
}

function writeRaw() {
  clearTimeout(rawTimer);
  if (raw.value !== text) raw.value = text;
}

const keepDraft = (unsent) => drafts.set(tool.name, { text, unsent, keys });

function formEdited() {
  readForm();
  keepDraft(faults.length > 0 ? stringify(root.get()) : undefined);
  clearTimeout(rawTimer);
  if (text.length > longText) rawTimer = setTimeout(writeRaw, typingPause);
  else writeRaw();
}

function rawEdited() {
  text = raw.value;
  readText(text);
  keepDraft();
}

// While the JSON cannot be read the form is locked, since an edit there would overwrite it.
function setRawError(message) {
  showError(raw, byId("raw-error"), message);
  holder.disabled = message !== "";
}

// Marks a call's problems, but not those whose values have been edited since. sent is the call's JSON.
export function showProblems(problems, sent) {
  setReported(root, problems.length === 0 || sent === text ? problems : unedited(problems, sent));
  showMarks(root, faults);
}

function unedited(problems, sent) {
  try {
    const [then, now] = [parse(sent), parse(text)];
    return problems.filter(({ path }) => textAt(then, pointerSteps(path)) === textAt(now, pointerSteps(path)));
  } catch {
    return []; // one of the two is not JSON, so nothing can be compared
  }
}

export function focusProblem(path) {
  if (holder.disabled) raw.focus();
  else root.find(pointerSteps(path))[0].focus();
}

raw.addEventListener("focus", writeRaw);
raw.addEventListener("input", rawEdited);
byId("reset").addEventListener("click", () => {
  drafts.delete(tool.name);
  showDraft(undefined);
});
