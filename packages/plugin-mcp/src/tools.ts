import { isDeepStrictEqual } from "node:util";
import type { Tool } from "@modelcontextprotocol/client";
import type { InitContext, RiskLevel, ToolContext, ToolDefinition, ToolOutput } from "@vellumai/plugin-api";
import { toolNameOf } from "./names.js";
import type { McpServerConfig } from "./options.js";

export type CallTool = (
  name: string,
  input: Record<string, unknown>,
  context: ToolContext,
) => Promise<ToolOutput>;

/**
 * Gives a function that makes the runtime's tools match a server's list. Unchanged tools are left alone,
 * since replacing one could cost every conversation its prompt cache.
 */
export function toolPublisher(
  server: string,
  config: McpServerConfig,
  call: CallTool,
  { host, logger }: Pick<InitContext, "host" | "logger">,
): (tools: readonly Tool[]) => void {
  let published = new Map<string, Tool>();

  function define(name: string, tool: Tool): ToolDefinition {
    const hints = config.trustHints ? tool.annotations : undefined;
    return {
      name,
      description: tool.description ?? tool.title ?? "",
      input_schema: tool.inputSchema,
      category: `mcp:${server}`,
      defaultRiskLevel: riskOf(tool, config),
      readOnly: hints?.readOnlyHint === true,
      idempotent: hints?.idempotentHint === true || hints?.readOnlyHint === true,
      timeoutMs: config.timeoutMs,
      execute: (input, context) => call(tool.name, input, context),
    };
  }

  return (tools) => {
    const wanted = tools.filter(({ name }) => config.tools?.includes(name) ?? true);
    const next = new Map(wanted.map((tool) => [toolNameOf(server, tool.name), tool]));
    for (const name of published.keys()) if (!next.has(name)) host.tools.remove(name);
    for (const [name, tool] of next) {
      if (isDeepStrictEqual(tool, published.get(name))) continue;
      try {
        host.tools.add(define(name, tool));
      } catch (error) {
        host.tools.remove(name);
        logger.warn({ server, tool: name }, `An MCP tool was left out: ${(error as Error).message}`);
      }
    }
    published = next;
  };
}

/** A hint can always raise the risk. It lowers it only if the embedder trusts the server. */
function riskOf({ annotations }: Tool, { riskLevel, trustHints }: McpServerConfig): RiskLevel {
  if (riskLevel) return riskLevel;
  if (annotations?.destructiveHint) return "high";
  return trustHints && annotations?.readOnlyHint ? "low" : "medium";
}
