// Words a schema's type and rules in a line. The words for each keyword come from the server.

import { oneLine, parse } from "../json.js";
import { typeName } from "./schema.js";

// Returns a function that gives the words for a keyword and its operand, or undefined if rules has none.
export function ruleFinder(rules) {
  const keywords = new Set(rules.map((rule) => rule.keyword));
  const words = new Map(rules.map((rule) => [`${rule.keyword} ${oneLine(parse(rule.operand))}`, rule.words]));
  return (keyword, operand) => (keywords.has(keyword) ? words.get(`${keyword} ${oneLine(operand)}`) : undefined);
}

export function facts(schema, findRule) {
  return [
    typeName(schema) + (schema.get("nullable") ? " or null" : ""),
    ...[...schema].map(([keyword, operand]) => findRule(keyword, operand)),
    ...(schema.get("exclusive") ?? []).map((keys) => `at most one of ${keys.join(", ")}`),
    schema.has("default") && `default ${oneLine(schema.get("default"))}`,
    schema.get("deprecated") && "deprecated",
  ].filter(Boolean).join(" · ");
}

// Returns the default, or else an example, to show in an empty input.
export function placeholder(schema) {
  const value = schema.has("default") ? schema.get("default") : schema.get("examples")?.[0];
  if (value === undefined) return undefined;
  return typeof value === "string" ? value : oneLine(value);
}
