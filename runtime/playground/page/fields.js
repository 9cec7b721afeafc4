// The editor for the file of dynamic fields.

import { ask } from "./api.js";
import { button, byId, element } from "./dom.js";
import { parse, stringify } from "./json.js";

const editor = byId("fields");
let tool, loaded, shown;

// Loads the file, unless that would overwrite an edit.
export function showFields(name) {
  tool = name;
  if (loaded === undefined || editor.value === shown) attempt(() => load({ keepEdit: true }));
}

async function load({ keepEdit = false } = {}) {
  const before = editor.value;
  const text = await ask("fields");
  if (!keepEdit || (text !== loaded && editor.value === before)) take(text);
}

function take(text) {
  loaded = text;
  editor.value = text.includes("\n") ? text : stringify(parse(text));
  shown = editor.value;
}

async function attempt(action, status) {
  try {
    await action();
    if (status !== undefined) report([], status);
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

function addField() {
  const file = parse(editor.value);
  const descend = (object, key) => {
    if (!(object instanceof Map)) throw new Error(`Expected an object around "${key}".`);
    if (!object.has(key)) object.set(key, new Map());
    return object.get(key);
  };
  const name = byId("field-name").value.trim();
  const side = ["tools", tool, byId("field-side").value].reduce(descend, file);
  descend(descend(side, "properties"), name).set("type", byId("field-type").value);
  if (byId("field-required").checked) side.set("required", [...new Set([...(side.get("required") ?? []), name])]);
  editor.value = stringify(file);
  byId("field-name").value = "";
}

// applied runs once the server has taken a new file.
export function startFields(applied) {
  const pending = "Not applied yet.";
  editor.addEventListener("input", () => (byId("fields-status").textContent = pending));
  byId("field-adder").addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(addField, pending);
  });
  byId("fields-reload").addEventListener("click", () => attempt(load, "Reloaded."));
  byId("fields-apply").addEventListener("click", () =>
    attempt(async () => {
      loaded = shown = await ask("set-fields", { text: editor.value, previous: loaded });
      applied();
    }, "Applied."));
}
