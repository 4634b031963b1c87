import { resolve } from "node:path";
import type { ToolInfo } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { matchesWildcard } from "./patterns/wildcard.js";

/** One pattern, or several of which any may match. */
export type Patterns = string | readonly string[];

/** A tool's name, in which `*` stands for any text, or an object. */
export type Rule = string | RuleObject;

/** Covers the calls that meet every condition given. */
export interface RuleObject {
  /** The tool's name; any tool by default. */
  tool?: Patterns;
  /** Globs for the call's paths: relative to the working directory, absolute, or starting with `~/`. */
  path?: Patterns;
  /** Shell commands for the `command` argument, such as `git diff *`. */
  command?: Patterns;
  /** Patterns for other arguments, by name, in which `*` stands for any text. */
  input?: Readonly<Record<string, Patterns>>;
  /** Told to the person who is asked, or to the model that is denied. */
  reason?: string;
}

export interface PermissionsOptions {
  /** Calls that run unasked. Another gate can still stop them. */
  allow?: readonly Rule[];
  /** Calls that wait for a person, even if they are allowed or low in risk. */
  ask?: readonly Rule[];
  /** Calls that never run, whatever anyone answers. */
  deny?: readonly Rule[];
  /** Denies every tool that does not declare `readOnly`. */
  readOnly?: boolean;
  /** `false` lets tools read and search well-known credential files, such as `.env`, unasked. */
  guardCredentials?: boolean;
  /** Tools that an end user may approve even where an operator otherwise must: the shell, and credential reads. */
  endUsersMayApprove?: readonly string[];
  /** What relative paths start from. By default, the runtime's `workingDir`. */
  workingDir?: string;
  /** The arguments that hold paths: `path`, `paths` and `file_path` by default. */
  pathArguments?: readonly string[];
  /**
   * By tool, the arguments that a later call must share for an "always allow" to cover it. All of them by
   * default, except that `write_file` and `edit_file` go by `path`.
   */
  rememberBy?: Readonly<Record<string, readonly string[]>>;
}

const text = z.string("must be a string").check(z.regex(/\S/, "must not be blank"));
const names = z.array(text, "must be a list of argument names");
const toolName = text.check(
  z.regex(
    /^[\w*-]+$/,
    'must be a tool\'s name; for arguments, write { "tool": "shell", "command": "git status" }',
  ),
);
const pathPattern = text.check(z.regex(/^[^!]/, "cannot be negated; use a rule of another kind"));
const commandPattern = text.check(
  z.regex(/^[^;&|<>`$'"\\\n]*$/, "must be the plain words of one command, without quotes or operators"),
);

function oneOrMore<Item extends z.ZodMiniType>(item: Item): z.ZodMiniType<z.output<Item>[]> {
  const list = z.array(item, "must be a string or a list").check(z.minLength(1, "must not be empty"));
  return z.pipe(
    z.transform((given: unknown) => (typeof given === "string" ? [given] : given)),
    list as z.ZodMiniType<z.output<Item>[]>,
  );
}

const rule = z.pipe(
  z.transform((given: unknown) => (typeof given === "string" ? { tool: given } : given)),
  z
    .strictObject(
      {
        tool: z.optional(oneOrMore(toolName)),
        path: z.optional(oneOrMore(pathPattern)),
        command: z.optional(oneOrMore(commandPattern)),
        input: z.optional(z.record(z.string(), oneOrMore(z.string("must be a string")), "must be an object")),
        reason: z.optional(text),
      },
      "must be a tool's name or an object",
    )
    .check(
      z.refine(
        ({ tool, path, command, input = {} }) => tool || path || command || Object.keys(input).length > 0,
        "needs a tool, path, command or input",
      ),
    ),
);
const rules = z._default(z.array(rule, "must be a list of rules"), []);
const schema = z.strictObject(
  {
    allow: rules,
    ask: rules,
    deny: rules,
    readOnly: z.optional(z.boolean("must be true or false")),
    guardCredentials: z._default(z.boolean("must be true or false"), true),
    endUsersMayApprove: z._default(z.array(toolName, "must be a list of tools' names"), []),
    workingDir: z.optional(text),
    pathArguments: z._default(names, ["path", "paths", "file_path"]),
    rememberBy: z.optional(z.record(z.string(), names, "must be an object")),
  },
  "must be an object",
);

/** A rule in its longest form. */
export type FullRule = z.output<typeof rule>;
export type Policy = z.output<typeof schema>;

/** Throws an error that names the first bad option: a rule that silently never matched would deny nothing. */
export function readOptions(options: PermissionsOptions): Policy {
  const { data, error } = schema.safeParse(options);
  const [issue] = error?.issues ?? [];
  if (issue?.code === "unrecognized_keys") refuse([...issue.path, issue.keys[0] ?? ""], "is unknown");
  if (!data) refuse(issue?.path ?? [], issue?.message);

  for (const kind of ["allow", "ask", "deny"] as const) {
    for (const [index, { input = {} }] of data[kind].entries()) {
      const name = ["command", ...data.pathArguments].find((one) => one in input);
      if (name) {
        refuse([kind, index, "input", name], `belongs in the rule's "${name === "command" ? name : "path"}"`);
      }
    }
  }
  const rememberBy = { write_file: ["path"], edit_file: ["path"], ...data.rememberBy };
  return { ...data, rememberBy, workingDir: data.workingDir && resolve(data.workingDir) };
}

function refuse(path: readonly PropertyKey[], problem = "is invalid"): never {
  throw new TypeError(`Plugin "permissions": option "${path.join(".") || "options"}" ${problem}.`);
}

/** Whether an ask or deny rule can bear on a tool. A path closed to `read_file` is closed to the other tools that read. */
export function appliesTo(rule: FullRule, name: string): boolean {
  return (
    namesTool(rule, name) ||
    (["search_files", "skill_read"].includes(name) && !!rule.path && namesTool(rule, "read_file"))
  );
}

function namesTool({ tool }: FullRule, name: string): boolean {
  return !tool || tool.some((pattern) => READINGS.some((read) => matchesWildcard(read(pattern), read(name))));
}

/** `READ_FILE`, `readFile` and `read-file` all mean `read_file`. */
const READINGS = [
  (name: string): string => name.toLowerCase(),
  (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|-/g, "_").toLowerCase(),
];

/** The names in ask and deny rules that fit none of these tools. */
export function strayNames({ ask, deny }: Policy, tools: readonly ToolInfo[]): string[] {
  const patterns = new Set([...deny, ...ask].flatMap(({ tool = [] }) => tool));
  return [...patterns].filter((pattern) => !tools.some(({ name }) => matchesWildcard(pattern, name)));
}
