import type { ToolDefinition } from "@vellumai/plugin-api";

/** Types `execute`'s input from a zod `input_schema`. It changes nothing at run time. */
export function defineTool<Input = Record<string, unknown>>(
  tool: ToolDefinition<Input> & Required<Pick<ToolDefinition<Input>, "name" | "execute">>,
): ToolDefinition {
  return tool as ToolDefinition;
}
