import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Permissions, Sandbox } from "@vellumai/plugin-api";
import * as z from "zod/mini";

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

export interface ShellSettings extends ShellOptions {
  timeoutMs: number;
  maxOutputChars: number;
}

export interface Settings extends Required<Omit<WorkspaceOptions, "workingDir" | "shell">> {
  workingDir: string | undefined;
  shell: ShellSettings | null;
}

const text = z.string("must be a string").check(z.minLength(1, "must not be empty"));
const plainPath = text.check(
  z.regex(/^[^*]*$/, "must be a path, not a pattern; the permissions plugin's deny rules take patterns"),
);
const amount = z.optional(
  z.int("must be a whole number").check(z.gte(2, "must be at least 2"), z.lte(1e9, "must be at most 1e9")),
);
const list = z.array(text, "must be a list");
const shellSchema = z.strictObject(
  {
    program: z.optional(text),
    timeoutMs: amount,
    maxOutputChars: amount,
    inheritEnv: z.optional(z.array(text, "must be a list of names")),
    env: z.optional(z.record(z.string(), z.string("must be a string"), "must be an object")),
    sandbox: z.optional(
      z.custom<Sandbox>((value) => typeof Object(value).wrap === "function", "must be a Sandbox"),
    ),
    grant: z.optional(
      z.partial(z.strictObject({ net: list, read: list, write: list, env: list }, "must be an object")),
    ),
  },
  "must be true, false or an object",
);
const schema = z.strictObject(
  {
    workingDir: z.optional(text),
    exclude: z.optional(z.array(plainPath, "must be a list of paths")),
    readOnly: z.optional(z.boolean("must be true or false")),
    pageChars: amount,
    searchTimeoutMs: amount,
    shell: z.pipe(
      z.transform((given: unknown) => (given === undefined || typeof given === "boolean" ? {} : given)),
      shellSchema,
    ),
  },
  "must be an object",
);

/** Fills in the defaults. Throws an error that names the first bad option. */
export function readOptions(options: WorkspaceOptions): Settings {
  const { data, error } = schema.safeParse(options);
  if (error) {
    const [issue] = error.issues as [z.core.$ZodIssue];
    if ("keys" in issue) throw badOption([...issue.path, ...issue.keys.slice(0, 1)], "is unknown");
    throw badOption(issue.path, issue.message);
  }
  const workingDir = data.workingDir && resolve(data.workingDir);
  if (workingDir && !statSync(workingDir, { throwIfNoEntry: false })?.isDirectory()) {
    throw badOption(["workingDir"], `must be a directory, and ${workingDir} is none`);
  }
  if (data.shell.grant && !data.shell.sandbox) throw badOption(["shell", "grant"], "needs a sandbox");
  const { exclude = [], readOnly = false, pageChars = 50_000, searchTimeoutMs = 20_000 } = data;
  const { timeoutMs = 120_000, maxOutputChars = 30_000 } = data.shell;
  // Windows has no process groups, so a command there could outlive its deadline.
  const hasShell = options.shell !== false && process.platform !== "win32";
  const shell = hasShell ? { ...data.shell, timeoutMs, maxOutputChars } : null;
  return { workingDir, exclude, readOnly, pageChars, searchTimeoutMs, shell };
}

function badOption(path: readonly PropertyKey[], problem: string): TypeError {
  const subject = path.length > 0 ? `option "${path.join(".")}"` : "the options";
  return new TypeError(`Plugin "workspace": ${subject} ${problem}.`);
}
