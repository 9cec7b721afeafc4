// Usage: node paging.mjs URL PROTOCOL_VERSION < TOOL_NAMES
// Each tool has a long result. The client checks what is sent of it against the schema that it was shown.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { connect } from "./connect.mjs";

const names = (await text(process.stdin)).split(" ");
const client = await connect(...process.argv.slice(2));
const { tools } = await client.listTools();
assert.deepEqual(tools.map((tool) => tool.name), [...names, "read_result"]);

for (const { name, outputSchema } of tools.slice(0, -1)) {
  assert.equal(outputSchema === undefined, name === "untyped", `${name}: its output schema`);
  const result = await client.callTool({ name, arguments: {} }).catch((error) => assert.fail(`${name}: ${error.message}`));
  const sent = result.content[0].text;
  assert.ok(!result.isError && sent.length < 4000, `${name}: ${sent}`);
  assert.equal(result.content.length, name === "file" ? 2 : 1);

  const [, handle] = sent.match(/"handle":"(\w+)"/);
  const page = await client.callTool({ name: "read_result", arguments: { handle, start: 1 } });
  assert.ok(!page.isError && "value" in JSON.parse(page.content[0].text), `${name}: ${page.content[0].text}`);
}
await client.close();
