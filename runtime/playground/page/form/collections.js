// The controls for objects, maps and lists.

import { element } from "../dom.js";
import { filePicker } from "./pickers.js";
import { Rows } from "./rows.js";
import { isFile, resolve } from "./schema.js";
import { asTyped, unsent } from "./unsent.js";

const group = (field, ...children) => element("div", { class: "group", role: "group", "aria-label": field.depth > 0 && field.name }, ...children);

export function listControl(field, items) {
  const schemaAt = (i) => field.schema.get("prefixItems")?.[i] ?? field.schema.get("items");
  const rows = new Rows(
    field,
    "item",
    items.map((value) => ({ value })),
    (row, i, options) => field.inner(schemaAt(i), row.value, { ...options, label: `[${i}]` }),
    (item, i) => (item.label.textContent = item.element.dataset.name = item.name = `[${i}]`),
  );
  return {
    element: group(field, ...rows.elements, rows.addButton),
    get: () => rows.all.map(Rows.currentValue),
    child: (step) => rows.fieldAt(Number(step)),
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
  const others = [...members].filter(([key]) => !named.has(key) && key !== tag?.[0]).map(([key, value]) => ({ key, step: key, value }));
  const extra = new Rows(field, "key", others, (row, _, options) => {
    const label = element("input", { placeholder: "key", "aria-label": "key", autocomplete: "off", spellcheck: "false", oninput: () => field.changed() });
    if (suggestions) label.setAttribute("list", suggestions.id);
    label.value = asTyped(row.key ?? "");
    return field.inner(schema.get("additionalProperties"), row.value, { ...options, label });
  });

  function get() {
    const object = new Map(tag && [tag]);
    for (const [key, child] of named) {
      const value = child.get();
      if (value !== undefined) object.set(key, value);
    }
    extra.all.forEach((row, i) => {
      const key = row.field?.label.value ?? asTyped(row.key);
      const lacksKey = key === "" && row.key !== ""; // an empty key can only be written in the JSON
      row.step = lacksKey || object.has(key) ? unsent(key, i) : key;
      object.set(row.step, Rows.currentValue(row));
    });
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
      ...extra.elements,
      isOpen && extra.addButton,
    ),
    get,
    child: (step) => named.get(step) ?? extra.fieldAt(extra.all.findIndex((row) => row.step === step)),
  };
}
