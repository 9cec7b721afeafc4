// Lets the user overrule the system's light or dark scheme.

import { byId } from "./dom.js";

const themes = ["auto", "light", "dark"];
const key = "toolgen-theme";

// A browser that blocks storage throws on any use of it; the choice then lasts for this page.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function apply(theme) {
  document.documentElement.dataset.theme = theme;
  byId("theme").textContent = `Theme: ${theme}`;
}

apply(withStorage((storage) => storage.getItem(key)) ?? "auto");
byId("theme").addEventListener("click", () => {
  const next = themes[(themes.indexOf(document.documentElement.dataset.theme) + 1) % themes.length];
  withStorage((storage) => storage.setItem(key, next));
  apply(next);
});
