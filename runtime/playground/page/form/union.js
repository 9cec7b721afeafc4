// The control for a choice among schemas: a menu, and the chosen variant's own control.

import { element } from "../dom.js";
import { objectControl } from "./collections.js";
import { kindOf, variantOf, variants } from "./schema.js";

export function unionControl(field, value) {
  const all = variants(field.form.root, field.schema);
  const first = value === undefined ? undefined : variantOf(field.form.root, all, value);
  const slot = element("div", { class: "members" });
  const controls = new Map(); // of each variant that has been chosen, with what was typed in it
  let inner;

  function controlOf(variant, start) {
    if (kindOf(variant.schema) === "object") return objectControl(field, start ?? new Map(), variant.schema, variant.tag);
    const child = field.inner(variant.schema, start, { kept: true });
    return { element: child.element, get: () => child.get(), child: (step) => child.childAt(step) };
  }

  function show(variant, start) {
    if (variant && !controls.has(variant)) controls.set(variant, controlOf(variant, start));
    inner = controls.get(variant);
    const about = variant?.schema.get("description");
    slot.replaceChildren(...[about && element("p", { class: "muted" }, about), inner?.element].filter(Boolean));
  }

  const select = element(
    "select",
    {
      ...field.inputAttributes(),
      onchange: () => {
        show(all[select.selectedIndex - 1]);
        field.changed();
      },
    },
    element("option", { value: "" }, "not set"),
    all.map((variant) => element("option", { selected: variant === first }, variant.label)),
  );
  show(first, value);
  return {
    element: element("div", { class: "group", role: "group", "aria-label": field.name }, select, slot),
    get: () => inner?.get(),
    child: (step) => inner?.child(step),
  };
}
