// Follows which program serves the page and, under `toolgen serve`, how its next build is going.

import { ask } from "./api.js";
import { byId } from "./dom.js";

const pollPause = 400;
let current;

export function showStatus(status) {
  if (JSON.stringify(status) === JSON.stringify(current)) return;
  current = status;
  const { building, failure } = status.reload ?? {};
  byId("building").hidden = !building;
  byId("build-failure").hidden = building || !failure;
  byId("build-reason").textContent = failure ?? "";
}

// Returns why a call that was made under status says nothing of the source as it is now, or "".
export function staleness(status) {
  const { build, building, failure } = current.reload ?? {};
  if (!status.reload) return status.program === current.program ? "" : "The program has been started again since this call.";
  if (status.reload.build < build) return "This call went to an earlier build.";
  const isBehind = status.reload.build === build && (building || failure);
  return isBehind ? "This call went to the last good build, which lacks your latest change." : "";
}

// Calls changed whenever the status is not the one that is shown, and failed when there is none.
export async function watchProgram(changed, failed) {
  let hasFailed = false;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, pollPause));
    if (!current?.reload || document.hidden) continue;
    try {
      const status = await ask("status");
      const differs = JSON.stringify(status) !== JSON.stringify(current);
      showStatus(status);
      if (differs || hasFailed) changed();
      hasFailed = false;
    } catch (error) {
      hasFailed = true;
      byId("building").hidden = true;
      failed(error);
    }
  }
}
