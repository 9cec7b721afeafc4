// The controls for objects, maps and lists.

import { button, element } from "../dom.js";
import { filePicker } from "./pickers.js";
import { isFile, resolve } from "./schema.js";

const group = (field, ...children) => element("div", { class: "group", role: "group", "aria-label": field.depth > 0 && field.name }, ...children);

// Returns rows that the user adds and removes. make(value, key, remove) returns a row's field.
function growing(owner, noun, make, renumber = () => {}) {
  const fields = [];
  const holder = element("div", { class: "members" });
  const push = (value, key) => {
    const field = make(value, key ?? fields.length, () => {
      fields.splice(fields.indexOf(field), 1);
      field.element.remove();
      fields.forEach(renumber);
      owner.changed();
      add.focus();
    });
    fields.push(field);
    holder.append(field.element);
    return field;
  };
  const add = button(`+ Add ${noun}`, {
    class: "add",
    onclick: () => {
      const field = push();
      owner.changed();
      if (field.label instanceof HTMLInputElement) field.label.focus();
      else field.focus();
    },
  });
  return { fields, holder, add, push };
}

export function listControl(field, items) {
  const schemaAt = (i) => field.schema.get("prefixItems")?.[i] ?? field.schema.get("items");
  const rows = growing(
    field,
    "item",
    (value, i, remove) => field.inner(schemaAt(i), value, { label: `[${i}]`, kept: true, remove }),
    (row, i) => (row.label.textContent = row.element.dataset.name = `[${i}]`),
  );
  for (const item of items) rows.push(item);
  return {
    element: group(field, rows.holder, rows.add),
    get: () => rows.fields.map((row) => row.get() ?? null),
    child: (step) => rows.fields[step],
  };
}

// tag, where the object is a union's variant, is the [key, value] that the union's own control sets.
export function objectControl(field, members, schema = field.schema, tag) {
  const required = schema.get("required") ?? [];
  const named = new Map();
  for (const [key, node] of schema.get("properties") ?? []) {
    if (key !== tag?.[0]) named.set(key, field.inner(node, members.get(key), { label: key, required: required.includes(key) }));
  }

  const knownKeys = resolve(field.form.root, schema.get("propertyNames")).get("examples");
  const suggestions = knownKeys && element("datalist", { id: `${field.id}-keys` }, knownKeys.map((key) => element("option", { value: key })));

  // Keys that are no property get a row even where the object is closed, so that they can be seen and removed.
  const extra = growing(field, "key", (value, key, remove) => {
    const label = element("input", { placeholder: "key", "aria-label": "key", autocomplete: "off", spellcheck: "false", oninput: () => row.changed() });
    if (suggestions) label.setAttribute("list", suggestions.id);
    label.value = typeof key === "string" ? key : "";
    const row = field.inner(schema.get("additionalProperties"), value, { label, kept: true, remove });
    row.hadKey = typeof key === "string";
    return row;
  });
  for (const [key, value] of members) if (!named.has(key) && key !== tag?.[0]) extra.push(value, key);

  function get() {
    const object = new Map(tag && [tag]);
    for (const [key, child] of named) {
      const value = child.get();
      if (value !== undefined) object.set(key, value);
    }
    for (const row of extra.fields) {
      const key = row.label.value;
      if (object.has(key)) row.setProblem("this key is repeated, so this entry is left out");
      else if (key !== "" || row.hadKey) object.set(key, row.get() ?? null);
    }
    return object;
  }

  const isOpen = schema.get("additionalProperties") !== false || schema.has("patternProperties");
  const useFile = (file) => field.replace(new Map([["name", file.name], ["media_type", file.type], ["data", file.data]]));
  return {
    element: group(
      field,
      isFile(schema) && element("div", { class: "row" }, filePicker(useFile)),
      // The arguments as a whole have no label for their facts to stand beside.
      field.depth === 0 && schema.get("exclusive")?.map((keys) => element("p", { class: "muted" }, `Set at most one of ${keys.join(", ")}.`)),
      [...named.values()].map((child) => child.element),
      field.depth === 0 && named.size === 0 && !isOpen && element("p", { class: "muted" }, "This tool takes no arguments."),
      suggestions,
      extra.holder,
      isOpen && extra.add,
    ),
    get,
    child: (step) => named.get(step) ?? extra.fields.find((row) => row.label.value === step),
  };
}
