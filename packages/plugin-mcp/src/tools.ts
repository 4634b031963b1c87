import type { Tool } from "@modelcontextprotocol/client";
import type { RiskLevel, ToolDefinition } from "@vellumai/plugin-api";
import { callTool, resumeTool } from "./calls.js";
import { toolNameOf } from "./names.js";
import type { McpServerConfig } from "./options.js";
import type { Server } from "./server.js";

/** Stands in for a server's tools until they can be listed. */
export const SIGN_IN: Tool = {
  name: "sign_in",
  description: "Asks the user to sign in to this server, whose tools you can use only after that.",
  inputSchema: { type: "object" },
};

/** False for a tool that runs only as a task, which this client cannot start, or that is only for a server's own UI. */
export function isCallable({ execution, _meta }: Tool): boolean {
  const visibility = Object(_meta?.ui).visibility;
  return (
    execution?.taskSupport !== "required" && (!Array.isArray(visibility) || visibility.includes("model"))
  );
}

export function defineTool(tool: Tool, server: Server, deferred: boolean): ToolDefinition {
  const { name, config } = server;
  const hints = config.trustHints ? tool.annotations : undefined;
  return {
    name: toolNameOf(name, tool.name),
    description: tool.description ?? tool.title ?? "",
    input_schema: tool.inputSchema,
    category: `mcp:${name}`,
    defaultRiskLevel: tool === SIGN_IN ? "low" : riskOf(tool, config),
    readOnly: hints?.readOnlyHint === true,
    idempotent: hints?.idempotentHint === true || hints?.readOnlyHint === true,
    timeoutMs: config.timeoutMs,
    deferred,
    execute: (input, context) => callTool(server, tool.name, input, context),
    resume: (resumption, context) => resumeTool(server, tool.name, resumption, context),
  };
}

/** A hint can always raise the risk. It lowers it only if the embedder trusts the server. */
function riskOf({ annotations }: Tool, { riskLevel, trustHints }: McpServerConfig): RiskLevel {
  if (riskLevel) return riskLevel;
  if (annotations?.destructiveHint) return "high";
  return trustHints && annotations?.readOnlyHint ? "low" : "medium";
}
