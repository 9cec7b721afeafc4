// Buttons that open the browser's own dialogs for a file or a moment in time, and a menu of examples.

import { button, element } from "../dom.js";
import { hold } from "./held.js";

// picked gets {name, type, data}, with data in base64 or a stand-in for it.
export function filePicker(picked) {
  const input = element("input", { type: "file", class: "picker", tabindex: -1 });
  input.addEventListener("change", () => {
    const [file] = input.files;
    if (!file) return;
    const reader = new FileReader();
    reader.onload = () => {
      const data = hold(reader.result.split(";base64,")[1] ?? "");
      picked({ name: file.name, type: file.type || "application/octet-stream", data });
    };
    reader.onerror = () => (choose.textContent = "Cannot read it; choose again…");
    reader.readAsDataURL(file);
    input.value = "";
  });
  const choose = button("Choose file…", { onclick: () => input.click() });
  return [choose, input];
}

// picked gets RFC 3339 text, with the browser's offset from UTC on that day.
export function dateTimePicker(picked) {
  const input = element("input", { type: "datetime-local", class: "picker", tabindex: -1 });
  input.addEventListener("input", () => {
    if (!input.value) return;
    const minutes = -new Date(input.value).getTimezoneOffset();
    const clock = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
    picked(`${input.value}:00${minutes === 0 ? "Z" : (minutes > 0 ? "+" : "-") + clock}`);
  });
  return [button("Pick…", { onclick: () => input.showPicker() }), input];
}

// Offers a schema's examples, which for an open enum are its known values. picked gets the text of one.
export function examplePicker(schema, picked) {
  const examples = (schema.get("examples") ?? []).filter((example) => typeof example === "string");
  if (examples.length < 2) return undefined;
  const onchange = () => {
    picked(examples[select.selectedIndex - 1]);
    select.selectedIndex = 0;
  };
  const options = ["Examples…", ...examples].map((text) => element("option", {}, text));
  const select = element("select", { class: "examples", "aria-label": "examples", onchange }, options);
  return select;
}
