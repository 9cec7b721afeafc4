// Shows the start of something long, and the rest on demand, since all at once would stall the page.

import { button } from "./dom.js";

// render(start, end) returns the nodes for a range. Each click shows four times as much as there was.
export function inBatches(total, first, noun, render) {
  const holder = new DocumentFragment();
  let shown = 0;
  const showUpTo = (limit) => {
    const end = Math.min(total, limit);
    more.before(...render(shown, end));
    shown = end;
    more.textContent = `Show more (${(total - shown).toLocaleString("en-US")} ${noun} left)`;
    if (shown === total) more.remove();
  };
  const more = button("", { class: "add more", onclick: () => showUpTo(4 * shown) });
  holder.append(more);
  showUpTo(first);
  return holder;
}
