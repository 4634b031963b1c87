import type { JsonSchema, ToolDefinition, ToolInfo, ToolSpec } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { Malformed, within } from "../errors/errors.js";
import { assertShape, checked, durationShape, functionShape } from "../errors/shape.js";
import { LEGAL_TOOL_NAME } from "../log/blocks.js";
import { digest } from "../log/ids.js";
import { jsonTokens } from "../log/tokens.js";
import { refuseMistakenKeys } from "./names.js";
import { type CompiledSchema, compileSchema } from "./schema.js";

/** A checked tool. */
export interface Tool {
  readonly definition: ToolDefinition;
  readonly info: ToolInfo;
  readonly spec: ToolSpec;
  readonly schema: CompiledSchema;
  readonly digest: string;
  readonly tokens: number;
}

const flag = z.optional(z.boolean());

const toolShape = z.object({
  name: z.string().check(z.regex(LEGAL_TOOL_NAME, "expected 1 to 64 letters, digits, _ or -")),
  description: z.optional(z.string()),
  defaultRiskLevel: z.optional(z.enum(["low", "medium", "high"])),
  category: z.optional(z.string()),
  input_schema: z.optional(z.unknown()),
  exclusive: flag,
  deferred: flag,
  needsApproval: z.optional(z.union([z.boolean(), functionShape], "expected a boolean or a function")),
  idempotent: flag,
  readOnly: flag,
  canYield: flag,
  client: z.optional(z.unknown()),
  timeoutMs: z.optional(durationShape),
  execute: z.optional(functionShape),
});

const NO_INPUT = { type: "object", properties: {}, additionalProperties: false };

/** Other frameworks' names for our fields. Ignoring one would silently give a tool that does not ask, say. */
const ALIASES = {
  input_schema: /^(parameters|params|schema|argsschema)$/,
  needsApproval: /^((needs?|requires?)(approval|confirm(ation)?)|(approval|confirm(ation)?)(required)?)$/,
  defaultRiskLevel: /^risk(level)?$/,
  timeoutMs: /^timeout(seconds)?$/,
  deferred: /^(defer|deferloading|lazy)$/,
  readOnly: /^(isreadonly|readonlyhint)$/,
  exclusive: /^(sequential|executionmode)$/,
  execute: /^(run|handler|func|invoke|call)$/,
};

export function compileTool(definition: ToolDefinition, plugin: string | null): Tool {
  const subject = `Tool "${definition?.name ?? "(unnamed)"}"${plugin ? ` of plugin "${plugin}"` : ""} is invalid`;
  return checked("invalid_tool", subject, () => {
    assertShape(toolShape, definition);
    refuseMistakenKeys(definition, Object.keys(toolShape.shape), ALIASES);
    if (definition.client === true && definition.execute)
      throw new Malformed("a client tool is run by the client, so it has none", ["execute"]);

    const { name = "", description = "" } = definition;
    const { defaultRiskLevel: riskLevel = "medium", category = null, readOnly = false } = definition;
    const schema = within("input_schema", () => compileInput(definition));
    const input_schema = Object.freeze({ type: "object", ...schema.json });
    const spec = Object.freeze({ name, description: description.toWellFormed(), input_schema });
    const info = Object.freeze({ name, plugin, riskLevel, category, readOnly, ...defaultsOf(schema.json) });
    return { definition, info, spec, schema, digest: digest(JSON.stringify(spec)), tokens: jsonTokens(spec) };
  });
}

function compileInput({ input_schema = NO_INPUT }: ToolDefinition): CompiledSchema {
  const schema = compileSchema(input_schema);
  const isObject = typeof schema.json === "object" && (schema.json.type ?? "object") === "object";
  if (!isObject) throw new Malformed("a tool's input must be an object");
  return schema;
}

/** A default of null only says that a field is optional. */
function defaultsOf({ properties = {} }: JsonSchema): Pick<ToolInfo, "defaults"> {
  const given = Object.entries(properties as Record<string, JsonSchema>).flatMap(([key, field]) =>
    field.default == null ? [] : [[key, field.default]],
  );
  return given.length > 0 ? { defaults: Object.freeze(Object.fromEntries(given)) } : {};
}

/** Types `execute`'s input from a zod `input_schema`. It changes nothing at run time. */
export function defineTool<Input = Record<string, unknown>>(
  tool: ToolDefinition<Input> & { name: string } & (
      | Required<Pick<ToolDefinition<Input>, "execute">>
      | { client: true }
    ),
): ToolDefinition {
  return tool as ToolDefinition;
}
