// The controls for single values. Each keeps the value that it was given until it is edited.

import { element } from "../dom.js";
import { isNumber, Num, oneLine, parse, same, stringify } from "../json.js";
import { placeholder } from "./facts.js";
import { datePicker, dateTimePicker, examplePicker, filePicker } from "./pickers.js";
import { choicesOf, isFile, kindOf } from "./schema.js";
import { asTyped, isUnsent, unsent } from "./unsent.js";

// Returns a control whose input shows text, and whose value is read(text) after an edit.
function typed(field, value, { tag = "input", attributes, text, read }) {
  const input = element(tag, { ...field.inputAttributes(), placeholder: placeholder(field.schema), ...attributes });
  input.value = text;
  const edited = () => {
    value = read(input.value);
    field.changed();
  };
  input.addEventListener("input", edited);
  const type = (newText) => {
    input.value = newText;
    edited();
  };
  return { element: input, input, type, get: () => value };
}

function beside(control, extra) {
  return { ...control, element: element("div", { class: "row" }, control.input, extra) };
}

export function stringControl(field, value = field.kept ? "" : undefined) {
  const format = field.schema.get("format");
  const read = (text) => (text === "" && !field.required && !field.kept ? undefined : text);
  // A one-line input would drop line breaks, so this is a text area in which Shift+Enter makes one.
  const control = typed(field, value, { tag: "textarea", attributes: { rows: 1, onkeydown: submitOnEnter }, text: value ?? "", read });
  // The browser's own date input hides a day that does not exist, as if nothing had been typed.
  if (format === "date") {
    control.input.placeholder ||= "YYYY-MM-DD";
    return beside(control, datePicker(control.type));
  }
  if (format === "date-time") return beside(control, dateTimePicker(control.type));
  const examples = examplePicker(field.schema, control.type);
  if (examples) return beside(control, examples);
  const isBytes = field.schema.get("contentEncoding") === "base64" && !isFile(field.parent.schema);
  return isBytes ? beside(control, filePicker((file) => control.type(file.data))) : control;
}

function submitOnEnter(event) {
  if (event.key === "Enter" && !event.shiftKey && !event.ctrlKey && !event.metaKey && !event.isComposing) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
}

// A number input would round past 53 bits. Text that is no number is sent as a string, for the server to word.
export function numberControl(field, value) {
  const read = (text) => (isNumber(text.trim()) ? new Num(text.trim()) : text.trim() || undefined);
  const control = typed(field, value, { attributes: { type: "text" }, text: value?.text ?? "", read });
  const [min, max] = ["minimum", "maximum"].map((key) => Number(field.schema.get(key)?.text));
  const isInteger = kindOf(field.schema) === "integer";
  if (!(max > min && max - min <= 1000 && Math.abs(max) < 1e9)) return control;

  const step = field.schema.get("multipleOf")?.text ?? (isInteger ? 1 : 0.01);
  const slider = element("input", { type: "range", min, max, step, tabindex: -1, "aria-hidden": "true", oninput: () => control.type(slider.value) });
  const follow = () => (slider.value = control.input.value || control.input.placeholder || min);
  control.input.addEventListener("input", follow);
  follow();
  return beside(control, slider);
}

export function choiceControl(field, value) {
  const choices = choicesOf(field.schema) ?? (kindOf(field.schema) === "null" ? [null] : [true, false]);
  if (value === undefined && (field.kept || (field.required && choices.length === 1))) value = choices[0];
  const show = (choice) => (typeof choice === "string" && choice !== "" ? choice : oneLine(choice));
  const select = element(
    "select",
    {
      ...field.inputAttributes(),
      onchange: () => {
        value = choices[select.selectedIndex - 1];
        field.changed();
      },
    },
    element("option", { value: "", disabled: field.kept }, field.schema.has("default") ? `default (${placeholder(field.schema)})` : "not set"),
    choices.map((choice) => element("option", { selected: same(choice, value) }, show(choice))),
  );
  return { element: select, get: () => value };
}

// Takes any value. Plain text is sent as a string, but text that opens as JSON must be JSON.
export function jsonControl(field, value) {
  const read = (text) => {
    try {
      return parse(text);
    } catch {
      if (/^\s*[[{"]/.test(text)) return unsent(text);
      return text.trim() === "" ? undefined : text;
    }
  };
  const attributes = { rows: 1, class: "code", placeholder: placeholder(field.schema) ?? "JSON, or plain text for a string" };
  const text = isUnsent(value) ? asTyped(value) : value === undefined ? "" : stringify(value);
  return typed(field, value, { tag: "textarea", attributes, text, read });
}
