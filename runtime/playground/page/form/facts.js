// Words a schema's type and bounds in a line.

import { oneLine } from "../json.js";
import { typeName } from "./schema.js";

function range(schema, lowKey, highKey, unit = "") {
  const [low, high] = [lowKey, highKey].map((key) => schema.get(key)?.text);
  if (low && high) return (low === high ? low : `${low} to ${high}`) + unit;
  const bound = low ?? high;
  return bound && `${low ? "≥" : "≤"} ${bound}${bound === "1" ? unit.slice(0, -1) : unit}`;
}

// schema.DotDotPattern, which is on most strings that an SDK puts in a URL.
const dotDot = String.raw`(^|[/\\]|%2[Ff]|%5[Cc])(\.|%2[Ee]){2}([/\\?#;]|%2[Ff]|%5[Cc]|$)`;

function excluded(barred) {
  if (!(barred instanceof Map)) return undefined;
  if (barred.has("const")) return `not ${oneLine(barred.get("const"))}`;
  if (barred.has("enum")) return `not ${barred.get("enum").map(oneLine).join(", ")}`;
  if (barred.get("pattern") === dotDot) return "no .. segment";
  return barred.has("pattern") && `not /${barred.get("pattern")}/`;
}

export function facts(schema) {
  const after = (prefix, key) => schema.has(key) && prefix + oneLine(schema.get(key));
  return [
    typeName(schema) + (schema.get("nullable") ? " or null" : ""),
    range(schema, "minimum", "maximum"),
    after("> ", "exclusiveMinimum"),
    after("< ", "exclusiveMaximum"),
    after("multiple of ", "multipleOf"),
    range(schema, "minLength", "maxLength", " chars"),
    schema.has("pattern") && `/${schema.get("pattern")}/`,
    excluded(schema.get("not")),
    ...(schema.get("exclusive") ?? []).map((keys) => `at most one of ${keys.join(", ")}`),
    range(schema, "minItems", "maxItems", " items"),
    schema.get("uniqueItems") && "unique",
    range(schema, "minProperties", "maxProperties", " keys"),
    after("default ", "default"),
    schema.get("deprecated") && "deprecated",
  ].filter(Boolean).join(" · ");
}

// Returns the default, or else an example, to show in an empty input.
export function placeholder(schema) {
  const value = schema.has("default") ? schema.get("default") : schema.get("examples")?.[0];
  if (value === undefined) return undefined;
  return typeof value === "string" ? value : oneLine(value);
}
