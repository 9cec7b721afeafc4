// Puts problems at the form's fields. One that a call reported stays until its own value or key is edited.

import { pointerSteps } from "./form/schema.js";
import { oneLine, valueAt } from "./json.js";

let reported = [];
let marked = [];

export function textAt(value, steps) {
  const found = valueAt(value, steps);
  return found === undefined ? "" : oneLine(found);
}

const keyOf = (field) => field.label?.value;

// Ties a problem to the deepest field along its path. rest leads on from that field.
function place(root, problem) {
  const [field, rest] = root.find(pointerSteps(problem.path));
  return { ...problem, root, field, rest, key: keyOf(field) };
}

// Takes a call's problems in place of the last call's.
export function setReported(root, problems) {
  reported = problems.map((problem) => place(root, problem));
  for (const problem of reported) problem.was = textAt(problem.field.get(), problem.rest);
}

// Shows the reported problems that still hold, and the form's own faults.
export function showMarks(root, faults) {
  reported = reported
    .map((problem) => (problem.root === root ? problem : place(root, problem)))
    .filter(({ field, rest, key, was }) => keyOf(field) === key && textAt(field.get(), rest) === was);

  const lines = new Map();
  for (const { field, rest, message } of [...faults.map((fault) => place(root, fault)), ...reported]) {
    lines.set(field, [...(lines.get(field) ?? []), rest.length > 0 ? `${rest.join("/")}: ${message}` : message]);
  }
  for (const field of marked) if (!lines.has(field)) field.setProblem("");
  for (const [field, messages] of lines) field.setProblem(messages.join("\n"));
  marked = [...lines.keys()];
}
