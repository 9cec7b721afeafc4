// Builds elements. A string always becomes a text node, never markup.

export const byId = (id) => document.getElementById(id);

// Attributes that start with "on" are listeners; false and undefined ones are left out.
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

export const button = (text, attributes) => element("button", { type: "button", ...attributes }, text);

export const badge = (text, tone = "") => element("span", { class: `badge ${tone}` }, text);

// Reports whether an event is the second click of a double click, or comes from a key that is held down.
export const isRepeat = (event) => event.repeat || event.detail > 1;

export function showError(input, holder, message) {
  holder.textContent = message;
  input.setAttribute("aria-invalid", message !== "");
}

// Moves the focus among items for an arrow key, Home or End, and returns the item.
export function moveFocus(event, items, back, forward) {
  const at = items.indexOf(event.target);
  const next = items[{ [back]: at - 1, [forward]: at + 1, Home: 0, End: items.length - 1 }[event.key]];
  if (next) {
    event.preventDefault();
    next.focus();
  }
  return next;
}
