// Usage: node client.mjs URL_OR_COMMAND PROTOCOL_VERSION < TOOL_NAMES
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { connect } from "./connect.mjs";

const [target, version] = process.argv.slice(2);
const names = await text(process.stdin);
const client = await connect(target, version, ({ message }) =>
  message.includes('"id":1') ? { action: "accept", content: {} } : { action: "decline" },
);

// The client follows the cursors, and checks later results against these schemas.
const { tools } = await client.listTools();
assert.equal(tools.map((tool) => tool.name).join(" "), names);

const call = (name, args, options) => client.callTool({ name, arguments: args }, options);
assert.deepEqual((await call("echo", { id: 7 })).structuredContent, { id: 7 });
assert.deepEqual((await call("tree")).structuredContent, { result: [[], [[]]] });
assert.equal((await call("echo", { id: "9223372036854775807" })).content[0].text, '{"id":9223372036854775807}');
assert.equal((await call("echo", { id: 1.5 })).isError, true);
assert.deepEqual(
  (await call("files")).content.map((part) => part.type),
  ["text", "image", "audio", "resource", "resource"],
);
assert.deepEqual((await call("erase", { id: 1 })).structuredContent, { id: 1 });
assert.equal((await call("erase", { id: 2 })).isError, true);
assert.equal((await call("steps", {}, { onprogress() {} })).content[0].text, "done");
await assert.rejects(call("secret"), { code: -32602 });
await client.close();
