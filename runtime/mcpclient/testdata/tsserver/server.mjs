// A server on the official TypeScript SDK, on standard input and output.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const server = new McpServer({ name: "shop", version: "1" });
const text = (words) => ({ content: [{ type: "text", text: words }] });
const report = (ctx, progress) =>
  ctx.mcpReq.notify({
    method: "notifications/progress",
    params: { progressToken: ctx.mcpReq._meta.progressToken, ...progress },
  });

server.registerTool("image", {}, () => {
  const data = Buffer.from("\x89PNG pixel", "latin1").toString("base64");
  return { content: [...text("a pixel").content, { type: "image", mimeType: "image/png", data }] };
});

server.registerTool("fail", {}, () => {
  throw new Error("out of stock");
});

server.registerTool("count", {}, async (ctx) => {
  for (let progress = 1; progress <= 3; progress++) {
    await report(ctx, { progress, total: 3, message: "counting" });
  }
  return text("3");
});

server.registerTool("hang", {}, async (ctx) => {
  const canceled = new Promise((resolve) => ctx.mcpReq.signal.addEventListener("abort", resolve));
  await report(ctx, { progress: 0 });
  await canceled;
  server.registerTool("was.canceled", {}, () => text("yes"));
  return text("");
});

server.registerTool(
  "users.invite",
  {
    description: "Invites a user.",
    inputSchema: z.object({
      email: z.email(),
      password: z.string().regex(/^(?=.*\d).{8,}$/),
      role: z.enum(["member", "admin"]).default("member"),
    }),
    outputSchema: z.object({ email: z.string(), role: z.string() }),
  },
  ({ email, role }) => ({ ...text("invited"), structuredContent: { email, role } }),
);

await server.connect(new StdioServerTransport());
