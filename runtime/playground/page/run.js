// The panel that edits the Run. Its variables may hold a credential, so the tab keeps it only as the server has encrypted it.

import { askLatest } from "./api.js";
import { byId, showError } from "./dom.js";
import { parse, stringify } from "./json.js";
import { keep } from "./storage.js";

const [user, id, vars] = ["run-user", "run-id", "run-vars"].map(byId);
const typingPause = 200;
const askSeal = askLatest();
let isEdited = false;

export let sealedRun = keep("run", () => sealedRun);

export const currentRun = () => ({ user: user.value, id: id.value, vars: vars.value });

export const runInWords = (run) => `as ${run.user ? `the user ${run.user}` : "nobody"} in ${run.id ? `the Run ${run.id}` : "a Run with no ID"}`;

export const showRunError = (message) => showError(vars, byId("run-error"), message);

// Has the server encrypt an edited Run. A program that has been started again may have another key.
export async function sealRun() {
  if (isEdited) sealedRun = await askSeal("seal", { typed: currentRun() }).catch(() => sealedRun);
}

// typed is the Run from before the page was loaded again, if there is one.
export function startRun(initial, typed, changed) {
  const run = typed ?? { ...initial, vars: stringify(parse(initial.vars)) };
  user.value = run.user;
  id.value = run.id;
  vars.value = run.vars;
  isEdited = Boolean(typed);
  let timer;
  const edited = () => {
    isEdited = true;
    sealRun();
    clearTimeout(timer);
    timer = setTimeout(changed, typingPause);
  };
  for (const input of [user, id, vars]) input.addEventListener("input", edited);
  byId("run-new").addEventListener("click", () => {
    id.value = `run-${Math.random().toString(36).slice(2, 8)}`;
    edited();
  });
}
