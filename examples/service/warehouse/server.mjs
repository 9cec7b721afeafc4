// Another team's MCP server, on the official TypeScript SDK. It speaks on standard input and output.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const parcels = new Map([
  ["A-1", "lost in transit"],
  ["A-2", "delivered"],
]);

const server = new McpServer({ name: "warehouse", version: "1.0.0" });

server.registerTool(
  "parcel.track",
  {
    description: "Says where an order's parcel is.",
    inputSchema: z.object({ order: z.string().describe("The order's number, such as A-1.") }),
    annotations: { readOnlyHint: true },
  },
  ({ order }) => {
    const status = parcels.get(order);
    if (status === undefined) {
      return { isError: true, content: [{ type: "text", text: `order ${order} has no parcel` }] };
    }
    return { content: [{ type: "text", text: status }] };
  },
);

await server.connect(new StdioServerTransport());
