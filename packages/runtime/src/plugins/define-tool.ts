import type { ToolDefinition } from "@vellumai/plugin-api";

/** Types `execute`'s input from a zod `input_schema`. It changes nothing at run time. */
export function defineTool<Input = Record<string, unknown>>(
  tool: ToolDefinition<Input> & { name: string } & (
      | Required<Pick<ToolDefinition<Input>, "execute">>
      | { client: true }
    ),
): ToolDefinition {
  return tool as ToolDefinition;
}
