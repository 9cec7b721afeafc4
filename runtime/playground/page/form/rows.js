// The rows of a list or a map, which the user adds and removes. They are shown a page
// at a time, and a row gets its field only when that is needed, since thousands would stall the page.

import { button, element } from "../dom.js";

const pageSize = 50;

export class Rows {
  #owner;
  #make;
  #placed;
  #start = 0;
  #holder = element("div", { class: "members" });
  #range = element("span", { class: "muted" });
  #back = button("Previous", { class: "quiet", onclick: () => this.#turnTo(this.#start - pageSize) });
  #forward = button("Next", { class: "quiet", onclick: () => this.#turnTo(this.#start + pageSize) });
  #pager = element("div", { class: "row pager" }, this.#back, this.#range, this.#forward);

  // A row is {key, value, field}. make(row, index, options) returns its field, and placed(field, index) is told where that is shown.
  constructor(owner, noun, rows, make, placed = () => {}) {
    this.#owner = owner;
    this.#make = make;
    this.#placed = placed;
    this.all = rows;
    this.elements = [this.#pager, this.#holder];
    this.addButton = button(`+ Add ${noun}`, { class: "add", onclick: () => this.#add() });
    this.#turnTo(0);
  }

  static currentValue(row) {
    return row.field ? (row.field.get() ?? null) : row.value;
  }

  fieldAt(index) {
    const row = this.all[index];
    if (!row) return undefined;
    row.field ??= this.#make(row, index, { kept: true, remove: () => this.#remove(row), reveal: () => this.#reveal(row) });
    return row.field;
  }

  // Shows the page that has index, or the last one.
  #turnTo(index) {
    const { length } = this.all;
    this.#start = Math.floor(Math.max(0, Math.min(index, length - 1)) / pageSize) * pageSize;
    const end = Math.min(length, this.#start + pageSize);
    const elements = [];
    for (let i = this.#start; i < end; i++) {
      const field = this.fieldAt(i);
      this.#placed(field, i);
      elements.push(field.element);
    }
    this.#holder.replaceChildren(...elements);
    this.#pager.hidden = length <= pageSize;
    this.#range.textContent = `${this.#start + 1} to ${end} of ${length.toLocaleString("en-US")}`;
    this.#back.disabled = this.#start === 0;
    this.#forward.disabled = end === length;
  }

  #reveal(row) {
    if (row.field.element.parentNode !== this.#holder) this.#turnTo(this.all.indexOf(row));
  }

  #add() {
    const row = {};
    this.#turnTo(this.all.push(row) - 1);
    this.#owner.changed();
    if (row.field.label instanceof HTMLInputElement) row.field.label.focus();
    else row.field.focus();
  }

  #remove(row) {
    this.all.splice(this.all.indexOf(row), 1);
    this.#turnTo(this.#start);
    this.#owner.changed();
    this.addButton.focus();
  }
}
