// What the form holds but cannot send: text that is not JSON, and entries with no key or a repeated one.
// They stay in the form's value under a mark, so that they are kept like all else that was typed.

import { parse } from "../json.js";
import { heldFault } from "./held.js";
import { pointerOf } from "./schema.js";

const mark = /^\0unsent \d+:/;

// index keeps the keys of one object apart.
export const unsent = (text, index = 0) => `\0unsent ${index}:${text}`;

export const isUnsent = (value) => typeof value === "string" && mark.test(value);

export const asTyped = (text) => text.replace(mark, "");

function syntaxFault(text) {
  try {
    parse(text);
    return undefined;
  } catch (error) {
    return `this is not JSON: ${error.message}`;
  }
}

// Returns {value, faults}: the form's value without what cannot be sent, and a problem for each such part.
export function sendable(whole) {
  const faults = [];
  const steps = [];
  const fault = (message) => faults.push({ path: pointerOf(steps), label: pointerOf(steps.map(asTyped)), message });

  function at(step, read) {
    steps.push(String(step));
    const value = read();
    steps.pop();
    return value;
  }
  function member(key, value) {
    if (!isUnsent(key)) return clean(value);
    fault(asTyped(key) === "" ? "this entry needs a key" : "this key is repeated");
    return undefined;
  }
  function clean(value) {
    if (Array.isArray(value)) return value.map((item, i) => at(i, () => clean(item)) ?? null);
    if (value instanceof Map) {
      const members = [...value].map(([key, item]) => [key, at(key, () => member(key, item))]);
      return new Map(members.filter(([, item]) => item !== undefined));
    }
    if (typeof value !== "string") return value;
    const message = isUnsent(value) ? syntaxFault(asTyped(value)) : heldFault(value);
    if (message) fault(message);
    return isUnsent(value) ? undefined : value;
  }

  return { value: clean(whole), faults };
}
