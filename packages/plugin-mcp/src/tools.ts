import type { Tool } from "@modelcontextprotocol/client";
import type { RiskLevel, ToolContext, ToolDefinition, ToolOutput } from "@vellumai/plugin-api";
import { toolNameOf } from "./names.js";
import type { McpServerConfig } from "./options.js";

/** A server, as its tools know it. */
export interface ToolSource {
  readonly name: string;
  readonly config: McpServerConfig;
  call(tool: string, input: Record<string, unknown>, context: ToolContext): Promise<ToolOutput>;
}

/** False for a tool that runs only as a task, which this client cannot start, or that is only for a server's own UI. */
export function isCallable({ execution, _meta }: Tool): boolean {
  const visibility = Object(_meta?.ui).visibility;
  return (
    execution?.taskSupport !== "required" && (!Array.isArray(visibility) || visibility.includes("model"))
  );
}

export function defineTool(
  tool: Tool,
  { name, config, call }: ToolSource,
  deferred: boolean,
): ToolDefinition {
  const hints = config.trustHints ? tool.annotations : undefined;
  return {
    name: toolNameOf(name, tool.name),
    description: tool.description ?? tool.title ?? "",
    input_schema: tool.inputSchema,
    category: `mcp:${name}`,
    defaultRiskLevel: riskOf(tool, config),
    readOnly: hints?.readOnlyHint === true,
    idempotent: hints?.idempotentHint === true || hints?.readOnlyHint === true,
    timeoutMs: config.timeoutMs,
    deferred,
    execute: (input, context) => call(tool.name, input, context),
  };
}

/** A hint can always raise the risk. It lowers it only if the embedder trusts the server. */
function riskOf({ annotations }: Tool, { riskLevel, trustHints }: McpServerConfig): RiskLevel {
  if (riskLevel) return riskLevel;
  if (annotations?.destructiveHint) return "high";
  return trustHints && annotations?.readOnlyHint ? "low" : "medium";
}
