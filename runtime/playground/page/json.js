// JSON that keeps every digit and the order of keys, as JSON.parse does not.
// An object is a Map and a number is a Num.

export class Num {
  constructor(text) {
    this.text = text;
  }
}

const number = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?/y;
const literal = /true|false|null/y;
const space = /[ \t\r\n]*/y;
const stringStop = /["\\]/g;

export function isNumber(text) {
  number.lastIndex = 0;
  return number.exec(text)?.[0] === text;
}

// Throws a SyntaxError that starts with line:column.
export function parse(text) {
  let at = 0;

  function fail(reason) {
    const lines = text.slice(0, at).split("\n");
    throw new SyntaxError(`${lines.length}:${lines.at(-1).length + 1}: ${reason}`);
  }
  function match(pattern) {
    pattern.lastIndex = at;
    const found = pattern.exec(text)?.[0];
    at += found?.length ?? 0;
    return found;
  }
  function take(char) {
    match(space);
    return text[at] === char && ++at;
  }
  function list(closer, entry) {
    if (take(closer)) return;
    do entry();
    while (take(","));
    if (!take(closer)) fail(`expected a comma or ${closer}`);
  }
  function string() {
    stringStop.lastIndex = at;
    for (let stop; (stop = stringStop.exec(text)?.[0]) !== '"'; stringStop.lastIndex++) {
      if (!stop) fail("the string is not closed");
    }
    try {
      const content = JSON.parse(text.slice(at - 1, stringStop.lastIndex));
      at = stringStop.lastIndex;
      return content;
    } catch {
      return fail("the string has a line break or a bad escape");
    }
  }
  function object() {
    const members = new Map();
    list("}", () => {
      if (!take('"')) fail("expected a key in double quotes");
      const key = string();
      if (members.has(key)) fail(`the key ${JSON.stringify(key)} is repeated`);
      if (!take(":")) fail("expected a colon");
      members.set(key, value());
    });
    return members;
  }
  function value() {
    if (take('"')) return string();
    if (take("{")) return object();
    if (take("[")) {
      const items = [];
      list("]", () => items.push(value()));
      return items;
    }
    const digits = match(number);
    return digits ? new Num(digits) : JSON.parse(match(literal) ?? fail("expected a JSON value"));
  }

  const root = value();
  match(space);
  if (at < text.length) fail("text follows the JSON value");
  return root;
}

// Calls emit(text, kind) for each piece of value's JSON. A null indent gives one line.
export function print(value, emit, indent = "") {
  const isObject = value instanceof Map;
  if (!isObject && !Array.isArray(value)) {
    if (value instanceof Num) emit(value.text, "number");
    else emit(JSON.stringify(value), typeof value === "string" ? "string" : "literal");
    return;
  }
  const entries = [...value.entries()];
  const inner = indent === null || entries.length === 0 || isShortList(value) ? null : `${indent}  `;
  emit(isObject ? "{" : "[");
  entries.forEach(([key, item], i) => {
    emit(inner === null ? (i ? ", " : "") : `${i ? "," : ""}\n${inner}`);
    if (isObject) {
      emit(JSON.stringify(key), "key");
      emit(": ");
    }
    print(item, emit, inner);
  });
  emit((inner === null ? "" : `\n${indent}`) + (isObject ? "}" : "]"));
}

function isShortList(value) {
  const isScalar = (item) => !(item instanceof Map || Array.isArray(item));
  return Array.isArray(value) && value.length <= 12 && value.every(isScalar) && stringify(value, null).length <= 56;
}

export function stringify(value, indent = "") {
  let text = "";
  print(value, (piece) => (text += piece), indent);
  return text;
}

export const oneLine = (value) => stringify(value, null);

export const same = (a, b) => a !== undefined && b !== undefined && oneLine(a) === oneLine(b);

// Returns the value that steps lead to, or undefined.
export const valueAt = (root, steps) =>
  steps.reduce((value, step) => (value instanceof Map ? value.get(step) : Array.isArray(value) ? value[step] : undefined), root);
