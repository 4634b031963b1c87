import type { Plugin, ToolCall } from "@vellumai/plugin-api";
import { readOptions, type WorkspaceOptions } from "./options.js";
import { defineTools } from "./tools/definitions.js";
import { prepareCall } from "./tools/prepare-call.js";

export type { ShellOptions, WorkspaceOptions } from "./options.js";

/** Tools that read, search and change the files of one directory, and run commands in it. */
export function workspace(options: WorkspaceOptions = {}): Plugin {
  const settings = readOptions(options);
  return {
    name: "workspace",
    tools: defineTools(settings),
    hooks: { "pre-tool-use": (ctx) => prepareCall(ctx, settings) },
  };
}

export default workspace;

/**
 * A unified diff of what a `write_file` or `edit_file` call would do to the file as it is now. Null for any
 * other call, and for one that would fail. Changes nothing. The text is not escaped for a terminal.
 */
export async function previewChange(
  call: Readonly<Pick<ToolCall, "name" | "input">>,
  workingDir: string,
): Promise<string | null> {
  if (call.name !== "write_file" && call.name !== "edit_file") return null;
  const { preview } = await import("./tools/preview.js");
  return preview(call.name, call.input, workingDir);
}
