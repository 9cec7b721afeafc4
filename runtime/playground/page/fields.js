// The editor for the file of dynamic fields.

import { ask, askLatest } from "./api.js";
import { button, byId, element } from "./dom.js";
import { withField } from "./fields-file.js";
import { parse, stringify } from "./json.js";
import { keep } from "./storage.js";

const editor = byId("fields");
const askFields = askLatest();
const pending = "Not applied yet.";
let tool, fieldsChanged;
let isApplying = false;

// The file that the editor's text was made from: {text, program, shown, isOwn}.
// shown is how the editor had it, and isOwn is set if this page applied it.
let base;

const kept = keep("fields", () => ({ base, text: editor.value }));
base = kept?.base;
editor.value = kept?.text ?? "";

const isEdited = () => base !== undefined && editor.value !== base.shown;
const laidOut = (text) => (text.includes("\n") ? text : stringify(parse(text)));

// Catches up with the file in force, but never overwrites what was typed.
export function showFields(name) {
  tool = name;
  const before = base;
  attempt(async () => {
    const file = await askFields("fields");
    if (base === before && !isApplying) follow(file); // otherwise the answer may be older than base
  });
}

function follow(file) {
  if (!base) {
    take(file);
  } else if (file.text === base.text) {
    base.program = file.program;
    if (isEdited() && !byId("fields-status").textContent) byId("fields-status").textContent = pending;
  } else if (file.program !== base.program && (base.isOwn || isEdited())) {
    base = { ...file, shown: laidOut(file.text) };
    report([], "Not applied: the program has started again with other fields. Apply these, or reload those.");
  } else if (isEdited()) {
    byId("fields-status").textContent = "Not applied, and the fields have been changed elsewhere.";
  } else {
    take(file);
    report([], "These fields were set elsewhere.");
    fieldsChanged();
  }
}

function take(file) {
  editor.value = laidOut(file.text);
  base = { ...file, shown: editor.value };
}

async function reload() {
  take(await ask("fields"));
  report([], "Reloaded.");
  fieldsChanged();
}

// A name that was typed but not yet added is applied too.
async function apply() {
  if (isApplying) return;
  addField();
  const text = editor.value;
  const isSame = !isEdited();
  isApplying = true;
  const file = await ask("set-fields", { text, previous: base?.text }).finally(() => (isApplying = false));
  base = { ...file, shown: text, isOwn: true };
  if (isEdited()) report([], pending);
  else report([], isSame ? "No change: these fields are in force." : "Applied.");
  fieldsChanged();
}

function addField() {
  const name = byId("field-name").value.trim();
  if (!name) return;
  const [side, type] = [byId("field-side").value, byId("field-type").value];
  editor.value = withField(editor.value, { tool, side, name, type, required: byId("field-required").checked });
  byId("field-name").value = "";
  report([], isEdited() ? pending : "The file has this field already.");
}

async function attempt(action) {
  try {
    await action();
  } catch (error) {
    report(error.message.split("\n"), "");
  }
}

function report(errors, status) {
  byId("fields-errors").replaceChildren(...errors.map(errorItem));
  byId("fields-status").textContent = status;
  editor.setAttribute("aria-invalid", errors.length > 0);
}

function errorItem(error) {
  const [, line, column, message] = /^(\d+):(\d+): (.*)/.exec(error) ?? [];
  if (!line) return element("li", {}, error);
  return element("li", {}, button(`${line}:${column}`, { class: "link", onclick: () => selectLine(Number(line)) }), ` ${message}`);
}

function selectLine(line) {
  const lines = editor.value.split("\n").slice(0, line);
  const end = lines.join("\n").length;
  editor.focus();
  editor.setSelectionRange(end - lines.at(-1).length, end);
}

// changed runs when other fields may have come into force.
export function startFields(changed) {
  fieldsChanged = changed;
  editor.addEventListener("input", () => (byId("fields-status").textContent = isEdited() ? pending : ""));
  byId("field-adder").addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(addField);
  });
  byId("fields-reload").addEventListener("click", () => attempt(reload));
  byId("fields-apply").addEventListener("click", () => attempt(apply));
}
