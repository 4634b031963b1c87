/** Checks a plugin's settings and hands them to its code. Both happen in its own process, so they need not be data. */
import { extname } from "node:path";
import type { JsonSchema, PluginHooks, ToolDefinition } from "@vellumai/plugin-api";
import { checkAgainst, standardOf } from "@vellumai/runtime/stand-in";
import type { Importer } from "./importer.js";
import { freeze, isPlain } from "./isolation/plain.js";
import { withMethods } from "./methods.js";
import type { Problems } from "./problems.js";
import { readJson } from "./text.js";

export interface SettingsFiles {
  readonly schemaFile: string;
  /** Where the user's settings are, or are to be written. */
  readonly configFile: string;
}

/** What the schema makes of the settings, frozen. Undefined if it or they are at fault, which `problems` then says. */
export async function checkSettings(
  { schemaFile, configFile }: SettingsFiles,
  config: unknown = {},
  importer: Importer,
  problems: Problems,
): Promise<{ readonly value: unknown } | undefined> {
  const checked = await problems.attempt(schemaFile, async () => {
    const isJson = extname(schemaFile).toLowerCase() === ".json";
    const schema = (isJson ? readJson(schemaFile) : await importer.importDefault(schemaFile)) as JsonSchema;
    if (!standardOf(schema) && !isPlain(schema))
      throw new Error("Its default export must be a zod or JSON schema.");
    return checkAgainst(schema, structuredClone(config));
  });
  if (checked?.problem === undefined) return checked && { value: freeze(checked.value) };
  return void problems.fail(configFile, `The settings do not fit the plugin's schema. ${checked.problem}`);
}

export function hooksWithConfig(hooks: PluginHooks | undefined, config: unknown): PluginHooks {
  // A copy of a hook's context would open every writable field, and lose its edits.
  const traps: ProxyHandler<Record<string | symbol, unknown>> = {
    get: (context, key) => (key === "config" ? config : context[key]),
    has: (context, key) => key === "config" || key in context,
    ownKeys: (context) => [...new Set([...Reflect.ownKeys(context), "config"])],
    getOwnPropertyDescriptor: (context, key) =>
      key === "config"
        ? { enumerable: true, configurable: true, value: config }
        : Reflect.getOwnPropertyDescriptor(context, key),
  };
  const wrapped = Object.entries(withMethods(hooks ?? {})).map(([name, hook]) => [
    name,
    typeof hook === "function" ? (context: object) => hook(new Proxy(context, traps)) : hook,
  ]);
  return Object.fromEntries(wrapped);
}

export function toolWithConfig(tool: ToolDefinition, config: unknown): ToolDefinition {
  const fields = withMethods(Object(tool));
  for (const key of ["execute", "resume"]) {
    const run = fields[key];
    if (typeof run === "function")
      fields[key] = (input: unknown, context: object): unknown => run(input, { ...context, config });
  }
  return fields;
}
