// The control for a choice among schemas: a menu, and the chosen variant's own control.

import { element } from "../dom.js";
import { objectControl } from "./collections.js";
import { kindOf, variantOf, variants } from "./schema.js";

export function unionControl(field, value) {
  const all = variants(field.form.root, field.schema);
  const first = value === undefined ? undefined : variantOf(field.form.root, all, value);
  const slot = element("div", { class: "members" });
  let inner;

  function show(variant, start) {
    if (!variant) {
      inner = undefined;
    } else if (kindOf(variant.schema) === "object") {
      inner = objectControl(field, start ?? new Map(), variant.schema, variant.tag);
    } else {
      const child = field.inner(variant.schema, start, { kept: true });
      inner = { element: child.element, get: () => child.get(), child: (step) => child.childAt(step) };
    }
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
