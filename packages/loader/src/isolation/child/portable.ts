/** Puts a plugin's hooks and tools in the form in which the parent can call them. */
import type { Plugin, ToolDefinition } from "@vellumai/plugin-api";
import { standardOf } from "@vellumai/runtime/stand-in";
import { withMethods } from "../../methods.js";
import type { Address } from "../protocol.js";

// biome-ignore lint/suspicious/noExplicitAny: any function of a plugin
export type Callable = (...args: any[]) => unknown;
type Checked = { value?: unknown; issues?: readonly { message: string }[] };

/** How functions are found again in the next process. */
export const addresses = new WeakMap<object, Address>();

export function named(address: Address, work: Callable): Callable {
  addresses.set(work, address);
  return work;
}

export function portablePlugin(plugin: Partial<Plugin>): object {
  const hooks = Object.entries(plugin.hooks ?? {}).map(([name, hook]) => [
    name,
    typeof hook === "function" ? named({ name: `load.hook.${name}` }, hook) : hook,
  ]);
  const tools = plugin.tools?.map((tool) => portableTool(tool, "load"));
  return { ...plugin, hooks: Object.fromEntries(hooks), tools };
}

/**
 * What a typed schema makes of an input may be of any class, and so never leaves this process. The parent
 * learns only whether the input fits, and each of the tool's functions parses it again.
 */
export function portableTool(tool: ToolDefinition, origin: "load" | "added"): unknown {
  if (typeof tool !== "object" || tool === null) return tool;
  const prefix = `${origin}.tool.${tool.name}`;
  const fields = withMethods(tool);
  const standard = standardOf(tool.input_schema);
  const check = async (input: unknown): Promise<Checked> => (await standard?.validate(input)) as Checked;
  const parse = async (input: unknown): Promise<unknown> => {
    const { value, issues } = await check(input);
    if (issues) throw new Error(issues.map(({ message }) => message).join("; "));
    return value;
  };

  for (const [key, field] of Object.entries(fields)) {
    if (typeof field !== "function") continue;
    const run: Callable = standard
      ? async (input, ...rest) => field(await parse(input), ...rest)
      : (field as Callable);
    const runsOnce = key !== "needsApproval" && tool.idempotent !== true;
    fields[key] = named({ name: `${prefix}.${key}`, runsOnce }, run);
  }
  if (standard) {
    const validate = named({ name: `${prefix}.input_schema` }, async (input) => {
      const { issues } = await check(structuredClone(input));
      return issues ? { issues } : { value: input };
    });
    fields.input_schema = { "~standard": { ...standard, validate } };
  }
  return fields;
}
