// The panel that edits the Run.

import { byId, showError } from "./dom.js";
import { parse, stringify } from "./json.js";

const [user, id, vars] = ["run-user", "run-id", "run-vars"].map(byId);
const typingPause = 200;

export const currentRun = () => ({ user: user.value, id: id.value, vars: vars.value });

export const showRunError = (message) => showError(vars, byId("run-error"), message);

export function startRun(run, changed) {
  user.value = run.user;
  id.value = run.id;
  vars.value = stringify(parse(run.vars));
  let timer;
  for (const input of [user, id, vars]) {
    input.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(changed, typingPause);
    });
  }
  byId("run-new").addEventListener("click", () => {
    id.value = `run-${Math.random().toString(36).slice(2, 8)}`;
    changed();
  });
}
