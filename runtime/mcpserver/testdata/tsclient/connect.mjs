import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

// target is a URL or a command. answer gets each question that the server asks.
export async function connect(target, version, answer) {
  const client = new Client(
    { name: "test", version: "1" },
    {
      capabilities: { elicitation: { form: {} } },
      versionNegotiation: { mode: version >= "2026" ? { pin: version } : "legacy" },
    },
  );
  client.setRequestHandler("elicitation/create", ({ params }) => answer(params));
  await client.connect(
    target.startsWith("http")
      ? new StreamableHTTPClientTransport(new URL(target))
      : new StdioClientTransport({ command: target, env: process.env }),
  );
  assert.equal(client.getNegotiatedProtocolVersion(), version);
  return client;
}
