// Keeps the form and the JSON beside it in step. The JSON is what a call sends.

import { button, byId, element, showError } from "./dom.js";
import { ruleFinder } from "./form/facts.js";
import { Field } from "./form/field.js";
import { withHeldFiles } from "./form/held.js";
import { pointerSteps } from "./form/schema.js";
import { oneLine, parse, stringify } from "./json.js";

const raw = byId("raw");
const holder = byId("form");
const drafts = new Map();
let tool, form, root, shownExamples;
let marked = [];

export const argumentsText = () => withHeldFiles(raw.value);

// Shows a tool's form, with what was last typed for it. An unchanged tool keeps its form and the focus in it.
export function showArguments(next) {
  showExamples(next.examples);
  if (tool?.name === next.name && tool.inputSchema === next.inputSchema) return;
  if (tool) drafts.set(tool.name, raw.value);
  tool = next;
  form = { root: parse(tool.inputSchema), changed: writeRaw, dynamic: tool.dynamicInputs ?? [], findRule: ruleFinder(tool.rules) };
  reset();
  if (drafts.has(tool.name)) {
    raw.value = drafts.get(tool.name);
    readRaw();
  }
}

// Offers each example as a button that fills the form. Unchanged examples keep their buttons, and so the focus.
function showExamples(examples) {
  if (JSON.stringify(examples) === shownExamples) return;
  shownExamples = JSON.stringify(examples);
  byId("examples").hidden = examples.length === 0;
  byId("examples").replaceChildren(element("span", { class: "muted" }, "Examples"), ...examples.map(exampleButton));
}

function exampleButton(text) {
  const example = parse(text);
  const onclick = () => {
    raw.value = stringify(example);
    readRaw();
  };
  return button(oneLine(example), { class: "code", title: "Fill the form with this example", onclick });
}

function build(value) {
  root = new Field(form, form.root, value, { required: true });
  holder.replaceChildren(root.element);
}

function reset() {
  build(undefined);
  writeRaw();
}

function writeRaw() {
  raw.value = stringify(root.get() ?? new Map());
  setRawError("");
}

function readRaw() {
  try {
    build(parse(raw.value.trim() || "{}"));
    setRawError("");
  } catch (error) {
    setRawError(error.message);
  }
}

// While the JSON cannot be read the form is locked, since an edit there would overwrite it.
function setRawError(message) {
  showError(raw, byId("raw-error"), message);
  holder.disabled = message !== "";
}

// Puts each problem at its field, in place of the last call's.
export function showProblems(problems) {
  for (const field of marked) field.setProblem("");
  marked = problems.map(({ path, message }) => {
    const [field, rest] = root.find(pointerSteps(path));
    const line = rest.length > 0 ? `${rest.join("/")}: ${message}` : message;
    field.setProblem(field.problem ? `${field.problem}\n${line}` : line);
    return field;
  });
}

export function focusProblem(path) {
  if (holder.disabled) raw.focus();
  else root.find(pointerSteps(path))[0].focus();
}

raw.addEventListener("input", readRaw);
byId("reset").addEventListener("click", reset);
