// Shows a tool's definition as the chosen provider gets it.

import { askLatest } from "./api.js";
import { byId, element } from "./dom.js";
import { jsonView } from "./json-view.js";
import { parse } from "./json.js";
import { currentRun } from "./run.js";

const ask = askLatest();
let tool, format;

export function startDefinition(formats) {
  format = formats[0];
  const option = (name) => {
    const onchange = () => {
      format = name;
      showDefinition(tool);
    };
    return element("label", {}, element("input", { type: "radio", name: "format", value: name, checked: name === format, onchange }), name);
  };
  byId("formats").replaceChildren(...formats.map(option));
}

export async function showDefinition(name) {
  tool = name;
  try {
    const { json, notes } = await ask("export", { tool, format, run: currentRun() });
    show(jsonView(parse(json)), notes ?? []);
  } catch (error) {
    show(element("p", { class: "body error" }, error.message), []);
  }
}

function show(content, notes) {
  byId("notes").replaceChildren(...notes.map((note) => element("li", {}, note)));
  byId("definition").replaceChildren(content);
}
