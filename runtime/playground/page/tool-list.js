// The list of tools, and its search. Each entry links to #/name, which is no element's id.

import { byId, element, moveFocus } from "./dom.js";
import { tokenCount } from "./tokens.js";

const list = byId("tools");
const search = byId("search");
const links = () => [...list.querySelectorAll("a")];
let tools = [];
let selected;

export function showTools(all, name) {
  [tools, selected] = [all, name];
  render();
}

// A description often starts with the name, which the entry has already.
const summary = ({ name, title, description }) => title || (description.startsWith(`${name} `) ? description.slice(name.length + 1) : description);

// WordCount, the function's name, finds word_count.
const folded = (text) => text.toLowerCase().replace(/[_.-]/g, "");

function render() {
  const words = folded(search.value).split(/\s+/);
  const has = (text) => words.every((word) => folded(text).includes(word));
  const found = tools.filter((tool) => has([tool.name, tool.title, tool.description, ...tool.tags].join(" ")));
  found.sort((a, b) => has(b.name) - has(a.name));
  const focused = list.contains(document.activeElement) && document.activeElement.hash;
  // The list is one tab stop; the arrow keys move within it.
  const stop = found.find((tool) => tool.name === selected) ?? found[0];
  const entry = (tool) =>
    element(
      "a",
      { href: `#/${tool.name}`, "aria-current": tool.name === selected && "page", tabindex: tool === stop ? 0 : -1 },
      element("code", {}, tool.name),
      tokenCount(tool.tokens, "muted tokens"),
      element("span", { class: "muted summary" }, summary(tool)),
    );
  list.replaceChildren(...found.map(entry));
  if (found.length === 0 && tools.length > 0) list.append(element("p", { class: "empty" }, "No tool matches."));
  links().find((link) => link.hash === focused)?.focus();
}

search.addEventListener("input", render);
search.addEventListener("keydown", (event) => {
  if (event.key !== "ArrowDown" && event.key !== "Enter") return;
  event.preventDefault();
  const [first] = links();
  first?.focus();
  if (event.key === "Enter") first?.click();
});
list.addEventListener("keydown", (event) => {
  if (!moveFocus(event, links(), "ArrowUp", "ArrowDown") && event.key === "ArrowUp") search.focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.closest("input, textarea, select, dialog")) {
    event.preventDefault();
    search.focus();
    search.select();
  }
});
