// Reads what the form needs from a JSON Schema. A schema is a Map, as json.js parses it.

import { Num, oneLine, same, valueAt } from "../json.js";

export const anything = new Map();

const asSchema = (node) => (node instanceof Map ? node : anything);

function target(root, ref) {
  if (!ref.startsWith("#")) return anything;
  const steps = pointerSteps(decodeURIComponent(ref.slice(1)));
  return asSchema(valueAt(root, steps));
}

export const pointerSteps = (pointer) =>
  pointer.split("/").slice(1).map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));

export const pointerOf = (steps) => steps.map((step) => `/${step.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

// Returns one schema with the keywords of both; those of over win.
function merge(under, over) {
  const both = new Map([...under, ...over]);
  if (under.has("properties") && over.has("properties")) {
    both.set("properties", new Map([...under.get("properties"), ...over.get("properties")]));
  }
  if (under.has("required") && over.has("required")) both.set("required", [...under.get("required"), ...over.get("required")]);
  return both;
}

const without = (schema, ...keys) => new Map([...schema].filter(([key]) => !keys.includes(key)));

// Returns the keys of an allOf entry that allows at most one of them, as schema.AtMostOne writes it.
function exclusiveKeys(node) {
  const part = asSchema(node);
  const onlyRequired = (inner) => (asSchema(inner).size === 1 ? inner.get("required") : undefined);
  if (part.size !== 1) return undefined;
  const pair = onlyRequired(part.get("not"));
  if (pair?.length === 2) return pair;
  const branches = part.get("oneOf") ?? [];
  const keys = branches.slice(0, -1).map(onlyRequired);
  const allowsNone = asSchema(branches.at(-1)).has("not");
  return allowsNone && keys.length > 1 && keys.every((key) => key?.length === 1) ? keys.flat() : undefined;
}

// Folds a schema's reference and allOf into it, and unwraps "X or null".
// The form only offers values; the server has the last word on them.
export function resolve(root, node, hops = 0) {
  let schema = asSchema(node);
  if (hops > 16) return anything;
  const groups = (schema.get("allOf") ?? []).map(exclusiveKeys);
  const parts = (schema.get("allOf") ?? []).filter((_, i) => !groups[i]);
  if (schema.has("$ref")) parts.push(target(root, schema.get("$ref")));
  schema = without(schema, "$ref", "allOf");
  if (groups.some(Boolean)) schema.set("exclusive", groups.filter(Boolean));

  const choices = alternatives(schema);
  const others = choices?.filter((choice) => asSchema(choice).get("type") !== "null");
  if (others?.length === 1) {
    schema = without(schema, "anyOf", "oneOf", ...(Array.isArray(schema.get("type")) ? ["type"] : []));
    if (choices.length > 1) schema.set("nullable", true);
    parts.push(others[0]);
  }
  return parts.reduce((all, part) => merge(resolve(root, part, hops + 1), all), schema);
}

function alternatives(schema) {
  const type = schema.get("type");
  if (Array.isArray(type)) return type.map((name) => new Map([["type", name]]));
  return schema.get("anyOf") ?? schema.get("oneOf");
}

export const choicesOf = (schema) => (schema.has("const") ? [schema.get("const")] : schema.get("enum"));

// Returns which control a resolved schema gets.
export function kindOf(schema) {
  if (choicesOf(schema)) return "choice";
  if (alternatives(schema) && !schema.get("properties")?.size) return "union";
  const type = schema.get("type");
  if (typeof type === "string") return type;
  return schema.has("properties") ? "object" : "any";
}

// Reports whether the control for a resolved schema can hold value without changing it.
export function holds(root, schema, value) {
  switch (kindOf(schema)) {
    case "choice":
      return choicesOf(schema).some((choice) => same(choice, value));
    case "union":
      return variantOf(root, variants(root, schema), value) !== undefined;
    case "string":
    case "boolean":
      return typeof value === kindOf(schema);
    case "integer":
    case "number":
      return value instanceof Num;
    case "array":
      return Array.isArray(value);
    case "object":
      return value instanceof Map;
    case "null":
      return value === null;
  }
  return true;
}

// Returns a union's variants as {label, schema, tag}. tag is [key, value] where a key tells them apart.
export function variants(root, union) {
  const shared = without(union, "anyOf", "oneOf", "type", "title", "description", "default", "examples");
  const schemas = alternatives(union).map((choice) => merge(shared, resolve(root, choice)));
  const tagAt = (schema, key) => {
    const choices = choicesOf(resolve(root, schema.get("properties")?.get(key)));
    return choices?.length === 1 && typeof choices[0] === "string" ? choices[0] : undefined;
  };
  const objects = schemas.filter((schema) => kindOf(schema) === "object");
  const key = [...(objects[0]?.get("properties")?.keys() ?? [])].find((name) => {
    const tags = new Set(objects.map((schema) => tagAt(schema, name)));
    return !tags.has(undefined) && tags.size === objects.length;
  });
  return schemas.map((schema) => {
    if (key !== undefined && objects.includes(schema)) return { label: tagAt(schema, key), schema, tag: [key, tagAt(schema, key)] };
    const keys = [...(schema.get("properties")?.keys() ?? [])].join(", ");
    return { label: schema.get("title") ?? (keys ? `{${keys}}` : (choicesOf(schema)?.map(oneLine).join(" | ") ?? typeName(schema))), schema };
  });
}

export function variantOf(root, all, value) {
  const able = all.filter(({ schema, tag }) =>
    tag ? value instanceof Map && value.get(tag[0]) === tag[1] : kindOf(schema) === "union" || holds(root, schema, value));
  const knowsKeys = ({ schema }) => value instanceof Map && [...value.keys()].every((key) => schema.get("properties")?.has(key));
  return able.find(knowsKeys) ?? able[0];
}

export const isFile = (schema) =>
  schema.get("properties")?.size === 3 && ["name", "media_type", "data"].every((key) => schema.get("properties").has(key));

export function typeName(schema) {
  const kind = kindOf(schema);
  if (kind === "choice") return "enum";
  if (kind === "string") return schema.get("format") ?? schema.get("contentEncoding") ?? kind;
  if (kind === "object" && isFile(schema)) return "file";
  if (kind === "object" && !schema.get("properties")?.size && schema.get("additionalProperties") !== false) return "map";
  return kind === "array" ? "list" : kind;
}
