// A field is one value of the form: its label, its control and its problems.
//
// A control is made from (field, value) and is {element, get, child}. get returns
// undefined for a value that is left out; child(step) returns a field inside it.

import { button, element } from "../dom.js";
import { listControl, objectControl } from "./collections.js";
import { facts } from "./facts.js";
import { choiceControl, jsonControl, numberControl, stringControl } from "./scalars.js";
import { holds, kindOf, resolve } from "./schema.js";
import { unionControl } from "./union.js";
import { isUnsent } from "./unsent.js";

const controls = {
  choice: choiceControl,
  boolean: choiceControl,
  null: choiceControl,
  string: stringControl,
  integer: numberControl,
  number: numberControl,
  array: listControl,
  object: objectControl,
  union: unionControl,
};

// Required objects open by themselves only this deep, so that a recursive type ends.
const openDepth = 4;

let count = 0;

export class Field {
  #control;
  #slot = element("div", { class: "control" });
  #actions = element("span", { class: "row" });
  #problems;
  #setAside; // the value before Unset, which Set brings back

  // form is {root, changed, dynamic, findRule}. Of the options, label is a string or an input
  // for a key; kept marks an item, which cannot be left out; remove takes the field
  // away, and reveal turns to the page of rows that has it.
  constructor(form, node, value, { parent, label, required = false, kept = false, remove, reveal } = {}) {
    Object.assign(this, { form, parent, required, kept, remove, reveal, id: `field-${++count}` });
    this.schema = resolve(form.root, node);
    this.depth = parent ? parent.depth + 1 : 0;
    this.name = typeof label === "string" ? label : "entry";
    this.#problems = element("p", { class: "error", id: `${this.id}-problems` });
    const description = label !== undefined && (this.schema.get("description") ?? this.schema.get("title"));
    this.element = element(
      "div",
      { class: "field", "data-name": typeof label === "string" && label },
      label !== undefined && this.#head(label),
      description && element("p", { class: "description", id: `${this.id}-about` }, description),
      this.#slot,
      this.#problems,
    );
    this.#show(value === undefined && (kept || (required && this.depth <= openDepth)) ? this.#empty() : value);
  }

  #head(label) {
    this.label = typeof label === "string" ? element("label", { for: this.id }, label) : label;
    return element(
      "div",
      { class: "field-head" },
      this.label,
      this.required && element("span", { class: "required" }, "required"),
      this.depth === 1 && this.form.dynamic.includes(label) && element("span", { class: "badge accent" }, "dynamic"),
      element("span", { class: "facts" }, facts(this.schema, this.form.findRule)),
      this.#actions,
    );
  }

  #empty() {
    return { object: new Map(), array: [] }[kindOf(this.schema)];
  }

  #show(value) {
    const make = controls[kindOf(this.schema)];
    const opens = this.#empty() !== undefined;
    // A value that the schema's control would change is shown as JSON, so that none is lost.
    const misfit = make && value !== undefined && (isUnsent(value) || !holds(this.form.root, this.schema, value));
    if (opens && value === undefined) this.#control = { get: () => undefined };
    else this.#control = (misfit ? jsonControl : (make ?? jsonControl))(this, value);
    this.#slot.replaceChildren(this.#control.element ?? "");

    const action = (text, onclick) => button(text, { class: "quiet", "aria-label": `${text} ${this.name}`, onclick });
    const set = () => this.replace(this.#setAside ?? this.#empty());
    const unset = () => {
      this.#setAside = this.get();
      this.replace(undefined);
    };
    const actions = [
      opens && value === undefined && button("+ Set", { class: "add", id: this.id, "aria-label": `Set ${this.name}`, onclick: set }),
      this.schema.get("nullable") && value !== null && action("Null", () => this.replace(null)),
      misfit && action("Clear", () => this.replace(this.required || this.kept ? this.#empty() : undefined)),
      opens && !misfit && value !== undefined && !this.required && !this.kept && action("Unset", unset),
      this.remove && action("Remove", this.remove),
    ];
    this.#actions.replaceChildren(...actions.filter(Boolean));
  }

  // Returns what ties a control's main input to this field's label, description and problems.
  inputAttributes() {
    return {
      id: this.id,
      "aria-label": !(this.label instanceof HTMLLabelElement) && "value",
      "aria-required": this.required && "true",
      "aria-describedby": `${this.id}-about ${this.id}-problems`,
      autocomplete: "off",
      spellcheck: "false",
    };
  }

  inner(node, value, options) {
    return new Field(this.form, node, value, { parent: this, ...options });
  }

  get() {
    return this.#control.get();
  }

  replace(value) {
    this.#show(value);
    this.changed();
    this.focus();
  }

  changed() {
    this.form.changed();
  }

  focus() {
    for (let field = this; field; field = field.parent) field.reveal?.();
    const focusable = "input:not(.picker), select, textarea, button:not(.pager *)";
    (this.#slot.querySelector(focusable) ?? this.element.querySelector(focusable))?.focus();
  }

  childAt(step) {
    return this.#control.child?.(step);
  }

  // Returns the deepest field along steps, and the steps that lead on from it.
  find(steps) {
    const child = steps.length > 0 && this.childAt(steps[0]);
    return child ? child.find(steps.slice(1)) : [this, steps];
  }

  setProblem(message) {
    this.#problems.textContent = message;
    this.element.classList.toggle("invalid", message !== "");
    this.#slot.querySelector(`#${this.id}`)?.setAttribute("aria-invalid", message !== "");
  }
}
