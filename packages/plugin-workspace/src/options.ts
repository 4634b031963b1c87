import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Sandbox } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import type { WorkspaceOptions } from "./index.js";

export type ShellSettings = z.output<typeof shellSchema>;
export type Settings = Omit<z.output<typeof schema>, "shell"> & { shell: ShellSettings | null };

const text = z.string("must be a string").check(z.minLength(1, "must not be empty"));
const plainPath = text.check(
  z.regex(/^[^*]*$/, "must be a path, not a pattern; the permissions plugin's deny rules take patterns"),
);
const whole = z
  .int("must be a whole number")
  .check(z.gte(2, "must be at least 2"), z.lte(1e9, "must be at most 1e9"));
const list = z.array(text, "must be a list");
const shellSchema = z.strictObject(
  {
    program: z.optional(text),
    timeoutMs: z._default(whole, 120_000),
    maxOutputChars: z._default(whole, 30_000),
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
    exclude: z._default(z.array(plainPath, "must be a list of paths"), []),
    readOnly: z.optional(z.boolean("must be true or false")),
    pageChars: z._default(whole, 50_000),
    searchTimeoutMs: z._default(whole, 20_000),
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
  // Windows has no process groups, so a command there could outlive its deadline.
  const hasShell = options.shell !== false && process.platform !== "win32";
  return { ...data, workingDir, shell: hasShell ? data.shell : null };
}

function badOption(path: readonly PropertyKey[], problem: string): TypeError {
  const subject = path.length > 0 ? `option "${path.join(".")}"` : "the options";
  return new TypeError(`Plugin "workspace": ${subject} ${problem}.`);
}
