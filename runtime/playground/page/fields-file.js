// Adds a field to the text of a file of dynamic fields.

import { parse, stringify } from "./json.js";

function descend(object, key) {
  if (!(object instanceof Map)) throw new Error(`Expected an object around "${key}".`);
  if (!object.has(key)) object.set(key, new Map());
  return object.get(key);
}

// Returns text with the field added, or changed if it is there. side is "input" or "output".
export function withField(text, { tool, side, name, type, required }) {
  const file = parse(text);
  const fields = ["tools", tool, side].reduce(descend, file);
  descend(descend(fields, "properties"), name).set("type", type);
  const names = new Set(fields.get("required"));
  if (required) names.add(name);
  else names.delete(name);
  if (names.size > 0) fields.set("required", [...names]);
  else fields.delete("required");
  return stringify(file);
}
