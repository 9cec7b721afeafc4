// Switches among a tool's views.

import { byId, moveFocus } from "./dom.js";
import { keep } from "./storage.js";

const tabs = [...byId("tabs").children];

// opened runs after each switch.
export function startTabs(opened) {
  const open = (chosen) => {
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
    }
    opened();
  };
  for (const tab of tabs) {
    tab.addEventListener("click", () => open(tab));
    tab.addEventListener("keydown", (event) => moveFocus(event, tabs, "ArrowLeft", "ArrowRight")?.click());
  }
  const kept = keep("tab", () => tabs.findIndex((tab) => tab.tabIndex === 0));
  open(tabs[kept ?? 0]);
}

export const isOpen = (view) => !byId(`panel-${view}`).hidden;
