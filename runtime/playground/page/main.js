// Ties the parts together: which tools this Run sees, and which of them is shown.

import "./theme.js";
import { ask, askLatest } from "./api.js";
import { showArguments } from "./arguments.js";
import { callTool, forgetCall } from "./call.js";
import { showDefinition, startDefinition } from "./definition.js";
import { badge, byId } from "./dom.js";
import { showFields, startFields } from "./fields.js";
import { currentRun, showRunError, startRun } from "./run.js";
import { isOpen, startTabs } from "./tabs.js";
import { tokenCount } from "./tokens.js";
import { showTools } from "./tool-list.js";

const askTools = askLatest();
let tools, selected;

async function refresh() {
  try {
    tools = await askTools("tools", { run: currentRun() });
    showRunError("");
    byId("notice").textContent = "";
    render();
  } catch (error) {
    if (error.code === "invalid_run") showRunError(error.message);
    else byId("notice").textContent = error.message;
  }
}

function render() {
  if (!tools) return;
  const name = location.hash.slice("#/".length) || selected || tools[0]?.name;
  if (name !== selected) forgetCall();
  selected = name;
  showTools(tools, name);

  const tool = tools.find((candidate) => candidate.name === name);
  byId("tool").hidden = !tool;
  byId("absent").hidden = Boolean(tool);
  byId("absent").textContent = name ? `This Run sees no tool called ${name}.` : "This Run sees no tools.";
  if (!tool) return;

  byId("tool-name").textContent = tool.name;
  byId("tool-description").textContent = tool.description;
  byId("tool-badges").replaceChildren(...badges(tool).filter(Boolean));
  showArguments(tool);
  if (isOpen("definition")) showDefinition(name);
  if (isOpen("fields")) showFields(name);
}

const badges = (tool) => [
  tool.readOnly && badge("read-only"),
  tool.idempotent && badge("idempotent", "accent"),
  tool.confirm && badge("needs approval", "warn"),
  ...tool.tags.map((tag) => badge(tag, "tag")),
  tokenCount(tool.tokens, "badge"),
];

async function start() {
  const { title, run, formats } = await ask("start");
  if (title) document.title = byId("title").textContent = title;
  startRun(run, refresh);
  startDefinition(formats);
  startFields(refresh);
  startTabs(render);

  byId("panel-call").addEventListener("submit", async (event) => {
    event.preventDefault();
    await callTool(selected);
    refresh(); // a call may change what hooks read
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || byId("tool").hidden || byId("approval").open) return;
    event.preventDefault();
    if (isOpen("call")) byId("panel-call").requestSubmit();
    if (byId("panel-fields").contains(event.target)) byId("fields-apply").click();
  });
  byId("refresh").addEventListener("click", refresh);
  addEventListener("focus", refresh); // the program may have been rebuilt meanwhile
  addEventListener("hashchange", render);
  await refresh();
}

start().catch((error) => (byId("notice").textContent = error.message));
