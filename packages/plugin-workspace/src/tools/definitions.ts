import { mkdir } from "node:fs/promises";
import type { JsonSchema, ToolContext, ToolDefinition, ToolOutput } from "@vellumai/plugin-api";
import { bringMovedAttachments } from "../attachment-records.js";
import { apartFromCommands, type Bounds, boundsOf } from "../files/confine.js";
import type { Settings, ShellSettings } from "../options.js";
import { explain, Refusal } from "../refusal.js";

/** What a tool's code is given besides its input. */
export interface Job
  extends Bounds,
    Pick<ToolContext, "signal" | "onOutput" | "host" | "scope" | "gateData"> {
  readonly settings: Settings;
}

/** Lets a tool's own time limit, which keeps partial output, come before the runtime's. */
const DEADLINE_MARGIN_MS = 10_000;

const READS = { defaultRiskLevel: "low", category: "files", readOnly: true, idempotent: true } as const;
const WRITES = { defaultRiskLevel: "medium", category: "files", exclusive: true } as const;

// Every request pays for these words, so a parameter whose name says it all has none.
const path = { type: "string", minLength: 1 };
const glob = { type: "string", maxLength: 1000 };
const selection = {
  path: { type: "string", description: "Default: the working directory." },
  glob: { ...glob, description: "Under path; *.ts matches at any depth." },
  exclude: {
    type: "array",
    items: glob,
    description: "Globs, from the working directory.",
  },
  include_ignored: {
    type: "boolean",
    description: ".git, node_modules and .gitignored files.",
  },
  offset: whole(0, "Results to skip.", 1_000_000),
  limit: whole(1, "Default: 200.", 10_000),
};

/** Each tool's code is imported on its first call. */
export function defineTools(settings: Settings): ToolDefinition[] {
  const timeoutMs = settings.searchTimeoutMs + DEADLINE_MARGIN_MS;
  const tools: ToolDefinition[] = [
    {
      ...READS,
      name: "read_file",
      description:
        "Reads a page of a text file, or shows an image. Each line gets its number and a tab in front.",
      input_schema: fields(["path"], {
        path,
        offset: whole(1, "First line."),
        column: whole(1, "First character of that line."),
        limit: whole(1, "Most lines."),
        max_chars: whole(2, `Default: ${settings.pageChars}.`, 10_000_000),
        include_encoded: { type: "boolean", description: "Show long base64." },
      }),
      execute: executor(settings, async () => (await import("./read-file.js")).run),
    },
    {
      ...READS,
      timeoutMs,
      name: "list_files",
      description: "Lists files and folders, shallowest first.",
      input_schema: fields([], { ...selection, depth: whole(1, "Default: all.") }),
      execute: executor(settings, async () => (await import("./list-files.js")).run),
    },
    {
      ...READS,
      timeoutMs,
      name: "search_files",
      description: "Finds matching lines in text files.",
      input_schema: fields(["pattern"], {
        pattern: {
          type: "string",
          minLength: 1,
          maxLength: 10_000,
          description: "A JavaScript regex, unless literal.",
        },
        literal: { type: "boolean" },
        ignore_case: { type: "boolean" },
        ...selection,
      }),
      execute: executor(settings, async () => (await import("./search-files.js")).run),
    },
    {
      ...WRITES,
      name: "write_file",
      description: "Creates or overwrites a text file, making folders. To change a part, use edit_file.",
      input_schema: fields(["path", "content"], { path, content: { type: "string" } }),
      execute: executor(settings, async () => (await import("./change-file.js")).write),
    },
    {
      ...WRITES,
      name: "edit_file",
      description: "Replaces a piece of a text file.",
      input_schema: fields(["path", "old_text", "new_text"], {
        path,
        old_text: { type: "string", description: "Exact, without line numbers." },
        new_text: { type: "string" },
        replace_all: { type: "boolean", description: "Otherwise old_text must be unique." },
      }),
      execute: executor(settings, async () => (await import("./change-file.js")).edit),
    },
  ];
  if (settings.shell) tools.push(shellTool(settings, settings.shell));
  return tools.filter(({ readOnly }) => readOnly || !settings.readOnly);
}

function shellTool(settings: Settings, shell: ShellSettings): ToolDefinition {
  const hosts = shell.grant?.net?.join(", ");
  const confinement = ` It runs in a sandbox: other folders and secret files are closed to it, /tmp is emptied after each command, and it can reach ${hosts ? `only ${hosts}` : "no network"}.`;
  return {
    name: "shell",
    description: `Runs a command in a new shell in the working directory, and gives its output. It gets no input and at most ${shell.timeoutMs / 1000} seconds. Background processes are ended when it returns.${shell.sandbox ? confinement : ""}`,
    defaultRiskLevel: shell.sandbox ? "medium" : "high",
    category: shell.sandbox ? "sandbox" : "shell",
    exclusive: true,
    timeoutMs: shell.timeoutMs + DEADLINE_MARGIN_MS,
    input_schema: fields(["command"], { command: { type: "string", minLength: 1 } }),
    execute: executor(settings, async () => (await import("./shell.js")).run),
  };
}

/** Turns refusals and system errors into error results. The runtime has checked the input's shape. */
function executor<Input>(
  settings: Settings,
  load: () => Promise<(input: Input, job: Job) => Promise<ToolOutput>>,
): ToolDefinition["execute"] {
  return async (input, { workingDir, signal, onOutput, host, scope, gateData }) => {
    try {
      const bounds = await boundsOf(settings, { workingDir, host, scope });
      await mkdir(bounds.workingDir, { recursive: true, mode: 0o700 }).catch((error) => {
        throw new Refusal(explain(error, "The working directory could not be made"));
      });
      const job = { ...bounds, settings, signal, onOutput, host, scope, gateData };
      return await apartFromCommands(settings, bounds, async () => {
        if (scope.tenantId) await bringMovedAttachments(job);
        return (await load())(input as Input, job);
      });
    } catch (error) {
      const subject = "command" in input ? "The shell could not start" : String(input.path ?? ".");
      return { content: explain(error, subject), isError: true };
    }
  };
}

function fields(required: string[], properties: Record<string, JsonSchema>): JsonSchema {
  return { type: "object", properties, required, additionalProperties: false };
}

function whole(minimum: number, description: string, maximum?: number): JsonSchema {
  return { type: "integer", minimum, ...(maximum && { maximum }), description };
}
