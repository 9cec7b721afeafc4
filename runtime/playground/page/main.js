// Ties the parts together: which tools this Run sees, and which of them is shown.

import "./theme.js";
import { ask, askLatest } from "./api.js";
import { showArguments } from "./arguments.js";
import { callTool, redrawCalls, showCalls } from "./calls.js";
import { showDefinition, startDefinition } from "./definition.js";
import { byId, isRepeat } from "./dom.js";
import { drafts, followRenames } from "./drafts.js";
import { showFields, startFields } from "./fields.js";
import { limitFiles } from "./form/held.js";
import { showStatus, watchProgram } from "./program.js";
import { currentRun, sealedRun, sealRun, showRunError, startRun } from "./run.js";
import { isOpen, startTabs } from "./tabs.js";
import { toolBadges } from "./tool-badges.js";
import { showTools } from "./tool-list.js";

const askTools = askLatest();
let tools;
let rename; // the last one that the page followed

const selected = () => location.hash.slice("#/".length);
const select = (name) => location.replace(`#/${name}`);
const showNotice = (error) => (byId("notice").textContent = error.message);

async function refresh() {
  sealRun();
  try {
    const listing = await askTools("tools", { run: currentRun() });
    tools = listing.tools;
    showStatus(listing.status);
    showRunError("");
    byId("notice").textContent = "";
    const to = followRenames(tools, listing.status.program).get(selected());
    if (to) {
      rename = { from: selected(), to };
      select(to);
    }
    render();
  } catch (error) {
    if (error.code === "invalid_run") showRunError(error.message);
    else showNotice(error);
    redrawCalls();
  }
}

function render() {
  if (!tools) return;
  if (!selected() && tools.length > 0) select(tools[0].name);
  const name = selected();
  const tool = tools.find((candidate) => candidate.name === name);
  showTools(tools, name);
  byId("tool").hidden = !tool;
  byId("absent").hidden = Boolean(tool);
  if (tool) showTool(tool);
  else showAbsent(name);
  showCalls(tool?.name);
}

function showTool(tool) {
  if (rename?.to !== tool.name) rename = undefined;
  byId("renamed").textContent = rename ? `${rename.from} is gone, so what you typed for it is now here.` : "";
  byId("tool-name").textContent = tool.name;
  byId("tool-description").textContent = tool.description;
  byId("tool-badges").replaceChildren(...toolBadges(tool));
  showArguments(tool);
  if (isOpen("definition")) showDefinition(tool.name);
  if (isOpen("fields")) showFields(tool.name);
}

function showAbsent(name) {
  byId("absent-reason").textContent = name ? `This Run sees no tool called ${name}.` : "This Run sees no tools.";
  byId("absent-draft").hidden = !drafts.has(name);
  byId("absent-json").textContent = drafts.get(name)?.text ?? "";
}

function startCalling() {
  const panel = byId("panel-call");
  panel.addEventListener("submit", async (event) => {
    event.preventDefault();
    await callTool();
    refresh(); // a call may change what hooks read
  });
  // A double click, or an Enter that is held down, makes one call.
  byId("call").addEventListener("click", (event) => isRepeat(event) && event.preventDefault());
  panel.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !isRepeat(event) || event.shiftKey || event.target === byId("raw")) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || byId("tool").hidden || byId("approval").open) return;
    event.preventDefault();
    if (isRepeat(event)) return;
    if (isOpen("call")) panel.requestSubmit();
    if (byId("panel-fields").contains(event.target)) byId("fields-apply").click();
  });
}

async function start() {
  const { title, run, typed, formats, argumentBytes } = await ask("start", { sealed: sealedRun });
  if (title) document.title = byId("title").textContent = title;
  limitFiles(argumentBytes);
  startRun(run, typed, refresh);
  startDefinition(formats);
  startFields(refresh);
  startTabs(render);
  startCalling();
  byId("refresh").addEventListener("click", refresh);
  addEventListener("focus", refresh); // the program may have been started again meanwhile
  addEventListener("hashchange", render);
  watchProgram(refresh, showNotice);
  await refresh();
}

start().catch(showNotice);
