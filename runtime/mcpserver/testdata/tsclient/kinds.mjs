// Usage: node kinds.mjs URL_OR_COMMAND PROTOCOL_VERSION < CALLS
// CALLS is a JSON object with the arguments for each tool. The client checks each result against its schema.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import { connect } from "./connect.mjs";

const failures = [];
console.warn = (...words) => failures.push(words.join(" "));

const calls = await json(process.stdin);
const client = await connect(...process.argv.slice(2));
const { tools } = await client.listTools();
assert.deepEqual(tools.map((tool) => tool.name).sort(), Object.keys(calls).sort());

const validator = new AjvJsonSchemaValidator();
for (const tool of tools) {
  try {
    validator.getValidator(tool.inputSchema); // as a host does that checks arguments
    const result = await client.callTool({ name: tool.name, arguments: calls[tool.name] });
    assert.ok(!result.isError, result.content[0].text);
  } catch (error) {
    failures.push(`${tool.name}: ${error.message.slice(0, 500)}\n  ${JSON.stringify(tool.outputSchema)}`);
  }
}
await client.close();
assert.ok(failures.length === 0, failures.join("\n"));
