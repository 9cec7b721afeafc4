// What was typed for each tool. A draft is {text, unsent, keys}: the JSON; the form's value as JSON,
// if the form holds more than can be sent; and the names of the tool's parameters.

import { parse } from "./json.js";
import { keep } from "./storage.js";

export const drafts = new Map(keep("drafts", () => [...drafts]));

let listed = keep("listed", () => listed);

export const parameterNames = (tool) => [...(parse(tool.inputSchema).get("properties")?.keys() ?? [])];

// Takes note of a listing. Where a new program has a new tool in place of one with a draft,
// the draft moves to it. Returns the new name for each old one.
export function followRenames(tools, program) {
  const before = listed;
  listed = { program, names: tools.map((tool) => tool.name) };
  const renamed = new Map();
  if (!before || before.program === program) return renamed;

  const added = tools.filter((tool) => !before.names.includes(tool.name));
  for (const name of before.names) {
    if (!drafts.has(name) || listed.names.includes(name)) continue;
    const heir = likest(drafts.get(name).keys, added.filter((tool) => !drafts.has(tool.name)));
    if (!heir) continue;
    drafts.set(heir.name, drafts.get(name));
    drafts.delete(name);
    renamed.set(name, heir.name);
  }
  return renamed;
}

// Returns the tool whose parameters are most like keys, unless it shares none or another is as like.
function likest(keys, tools) {
  const likeness = (tool) => {
    const own = parameterNames(tool);
    const all = new Set([...own, ...keys]);
    return all.size === 0 ? 1 : own.filter((key) => keys.includes(key)).length / all.size;
  };
  const [first, second] = tools.map((tool) => ({ tool, score: likeness(tool) })).sort((a, b) => b.score - a.score);
  return first?.score > (second?.score ?? 0) ? first.tool : undefined;
}
