// Buttons that open the browser's own dialogs for a file or a moment in time, and a menu of examples.

import { button, element } from "../dom.js";
import { hold } from "./held.js";

// picked gets {name, type, data}, with data in base64 or a stand-in for it.
export function filePicker(picked) {
  const input = element("input", { type: "file", class: "picker", tabindex: -1 });
  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (!file) return;
    input.value = "";
    try {
      picked({ name: file.name, type: file.type || "application/octet-stream", data: await hold(file) });
    } catch {
      choose.textContent = "Cannot read it; choose again…";
    }
  });
  const choose = button("Choose file…", { onclick: () => input.click() });
  return [choose, input];
}

function calendar(type, picked) {
  const input = element("input", { type, class: "picker", tabindex: -1, max: type === "date" && "9999-12-31" });
  input.addEventListener("input", () => input.value && picked(input.value));
  return [button("Pick…", { onclick: () => input.showPicker() }), input];
}

export const datePicker = (picked) => calendar("date", picked);

// picked gets RFC 3339 text, with the browser's offset from UTC on that day.
export const dateTimePicker = (picked) =>
  calendar("datetime-local", (local) => {
    const minutes = -new Date(local).getTimezoneOffset();
    const clock = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
    picked(`${local}:00${minutes === 0 ? "Z" : (minutes > 0 ? "+" : "-") + clock}`);
  });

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
