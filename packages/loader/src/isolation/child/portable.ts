/** Puts a plugin's hooks and tools in the form in which the parent can call them. */
import type { Plugin, ToolDefinition } from "@vellumai/plugin-api";
import { standardOf } from "@vellumai/runtime/stand-in";
import { withMethods } from "../../methods.js";
import { isPlain } from "../plain.js";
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

/** What a typed schema made of an input, if that holds objects which cannot cross and come back, such as a URL. */
export class Parsed {
  constructor(
    readonly value: unknown,
    readonly source: unknown,
  ) {}
}

/** Gates judge the parsed input, so the tool gets that. Only what cannot cross is made again from its source. */
export function portableTool(tool: ToolDefinition, origin: "load" | "added"): unknown {
  if (typeof tool !== "object" || tool === null) return tool;
  const prefix = `${origin}.tool.${tool.name}`;
  const fields = withMethods(tool);
  const standard = standardOf(tool.input_schema);
  const check = async (input: unknown): Promise<Checked> => (await standard?.validate(input)) as Checked;
  const restore = async ({ value, source }: Parsed): Promise<unknown> => {
    const { value: fresh, issues } = await check(source);
    if (issues) throw new Error(issues.map(({ message }) => message).join("; "));
    return withInstances(value, fresh);
  };

  for (const [key, field] of Object.entries(fields)) {
    if (typeof field !== "function") continue;
    const run: Callable = (input, ...rest) =>
      input instanceof Parsed ? restore(input).then((value) => field(value, ...rest)) : field(input, ...rest);
    const runsOnce = key !== "needsApproval" && tool.idempotent !== true;
    fields[key] = named({ name: `${prefix}.${key}`, runsOnce }, run);
  }
  if (standard) {
    const validate = named({ name: `${prefix}.input_schema` }, async (input) => {
      const { value, issues } = await check(structuredClone(input));
      return issues ? { issues } : { value: isData(value) ? value : new Parsed(value, input) };
    });
    fields.input_schema = { "~standard": { ...standard, validate } };
  }
  return fields;
}

function isData(value: unknown): boolean {
  return isPlain(value)
    ? Object.values(value).every(isData)
    : value !== Object(value) || value instanceof Date;
}

function withInstances(value: unknown, fresh: unknown): unknown {
  if (!isPlain(value) || !isPlain(fresh)) return isData(value) && isData(fresh) ? value : fresh;
  for (const key of Object.keys(value)) value[key] = withInstances(value[key], fresh[key]);
  return value;
}
