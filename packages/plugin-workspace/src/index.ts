import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { Permissions, Plugin, Sandbox, ToolCall, UserPromptSubmitContext } from "@vellumai/plugin-api";
import { eraseAttachments, upkeep, watchAttachments } from "./attachment-records.js";
import { exclusionsOf, follow, tenantsOwn } from "./files/confine.js";
import { readOptions, type Settings } from "./options.js";
import { defineTools } from "./tools/definitions.js";
import { prepareCall } from "./tools/prepare-call.js";

export interface WorkspaceOptions {
  /** The directory that the tools work in. By default, the runtime's `workingDir`. */
  workingDir?: string;
  /** Files and folders that no file tool may touch, absolute or relative to the working directory. */
  exclude?: readonly string[];
  /** If true, only `read_file`, `list_files` and `search_files` are offered. */
  readOnly?: boolean;
  /** The size of a page of `read_file` when the model asks for none: 50,000 characters. */
  pageChars?: number;
  /** How long one listing or search may take: 20 seconds. */
  searchTimeoutMs?: number;
  /** `false` leaves the shell tool out. */
  shell?: ShellOptions | boolean;
}

export interface ShellOptions {
  /** Runs each command as `program -c command`. `/bin/bash` by default, or `/bin/sh` where that is missing. */
  program?: string;
  /** How long one command may take: 2 minutes. */
  timeoutMs?: number;
  /** How much output is kept, half from the start and half from the end: 30,000 characters. */
  maxOutputChars?: number;
  /** Variables of this process to pass on, beyond the few that hold no secrets. */
  inheritEnv?: readonly string[];
  /** Variables to set. */
  env?: Readonly<Record<string, string>>;
  /** Confines each command to the working directory. The tool's risk is then that of `write_file`. */
  sandbox?: Sandbox;
  /** What else a sandboxed command may reach. */
  grant?: Permissions;
}

/** Tools that read, search and change the files of one directory, and run commands in it. */
export function workspace(options: WorkspaceOptions = {}): Plugin {
  const settings = readOptions(options);
  return {
    name: "workspace",
    tools: defineTools(settings),
    hooks: {
      init(ctx) {
        if (ctx.tenantId) tenantsOwn.set(ctx.host, ctx.pluginStorageDir);
        watchAttachments(ctx);
      },
      shutdown: ({ host }) => upkeep.get(host),
      "user-prompt-submit": (ctx) => saveIfLarge(ctx, settings),
      "pre-tool-use": (ctx) => prepareCall(ctx, settings),
      "conversation-deleted": (ctx) => eraseAttachments(ctx.host, ctx),
      "conversations-cleared": ({ host, tenantId }) => eraseAttachments(host, { tenantId }),
    },
  };
}

/** Attachments that are more than a page, or than a quarter of the window, may not reach the model whole. */
function saveIfLarge(ctx: UserPromptSubmitContext, settings: Settings): Promise<void> | undefined {
  if (settings.readOnly || !ctx.originalMessages.at(-1)?.content.some(({ type }) => type === "file"))
    return undefined;
  const prompt = ctx.latestMessages.findLast(({ role }) => role === "user");
  const files = prompt?.content.filter((block) => block.type === "file") ?? [];
  const bytes = files.reduce(
    (sum, { source }) => sum + ("data" in source ? source.data.length * 0.75 : 0),
    0,
  );
  const window = ctx.host.profiles.find(({ key }) => key === ctx.modelProfileKey)?.maxInputTokens ?? 0;
  if (bytes <= Math.min(settings.pageChars, window)) return undefined;
  return import("./attachments.js").then(({ saveAttachments }) => saveAttachments(files, settings, ctx));
}

export default workspace;

/** Whether the file tools would refuse a path as excluded, wherever it lies. The file is not opened. */
export async function isExcluded(
  path: string,
  { workingDir = ".", exclude = [] }: Pick<WorkspaceOptions, "workingDir" | "exclude">,
): Promise<boolean> {
  const real = await follow(resolve(workingDir, path));
  return (await exclusionsOf({ workingDir, exclude }))(real, await stat(real).catch(() => null));
}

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
