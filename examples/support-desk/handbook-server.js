// The shop's handbook, as an MCP server on stdio.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const HANDBOOK = {
  returns: "Unused goods can be returned within 30 days of delivery.",
  shipping: "Orders leave the warehouse within two working days.",
  refunds: "A manager approves each refund, which goes back to the original card.",
};

const server = new McpServer({ name: "handbook", version: "1.0.0" });
server.registerTool(
  "look_up",
  {
    description: "Gives the shop's policy on a topic.",
    inputSchema: z.object({ topic: z.enum(Object.keys(HANDBOOK)) }),
  },
  ({ topic }) => ({ content: [{ type: "text", text: HANDBOOK[topic] }] }),
);
await server.connect(new StdioServerTransport());
