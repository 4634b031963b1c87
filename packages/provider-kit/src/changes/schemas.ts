import type { JsonSchema, ToolSpec } from "@vellumai/plugin-api";
import { orderedTools } from "../outgoing.js";
import { once, type Request, withTools } from "./request.js";

// A restated schema allows all that the real one does, and says in words what it leaves out. Arguments are
// still checked against the real one.

type Keep = (keyword: string, value: unknown) => boolean;

const UNIONS = ["oneOf", "anyOf", "allOf"];
const SCHEMA_MAPS = new Set(["properties", "patternProperties", "$defs", "definitions"]);
const SUBSCHEMAS = new Set([...UNIONS, "items", "prefixItems", "additionalProperties", "not"]);
const BASIC = new Set(["type", "description", "properties", "required", "items", "enum", "anyOf"]);
const UNSAID = new Set(["$schema", "$id", "additionalProperties", "title"]);
/** llama.cpp spells out each repetition in its grammar, and refuses this many. */
const MAX_REPEATS = 2_000;

/** One object with the properties of every variant. */
export function withoutRootUnion(tool: ToolSpec): ToolSpec {
  const { oneOf, anyOf, allOf, ...root } = tool.input_schema;
  if (!oneOf && !anyOf && !allOf) return tool;
  const options = new Map<string, Set<string>>();
  const seen = new Set<JsonSchema>();
  (function gather(schema: JsonSchema | undefined): void {
    if (!isSchema(schema) || seen.has(schema)) return;
    seen.add(schema);
    for (const [name, inner] of Object.entries(schema.properties ?? {})) {
      options.set(name, (options.get(name) ?? new Set<string>()).add(JSON.stringify(inner)));
    }
    const [, section = "", name = ""] = String(schema.$ref).split("/");
    gather((root[section] as Record<string, JsonSchema> | undefined)?.[name]);
    for (const variant of UNIONS.flatMap((keyword) => schema[keyword] ?? [])) gather(variant as JsonSchema);
  })(tool.input_schema);

  const properties = [...options].map(([name, texts]) => {
    const variants = [...texts].map((text) => JSON.parse(text));
    return [name, variants.length === 1 ? variants[0] : { anyOf: variants }];
  });
  return restated(
    tool,
    { ...root, type: "object", properties: Object.fromEntries(properties) },
    { oneOf, anyOf, allOf },
  );
}

/** Without what a local server cannot compile to a grammar. */
export function withoutGrammarLimits(tool: ToolSpec): ToolSpec {
  return pruned(tool, (keyword, value) =>
    keyword === "pattern"
      ? /^\^[^\\]*\$$/.test(String(value)) && !/\(\?|\{[\d,]*\d{4}/.test(String(value))
      : !(/^(max|min)(Length|Items)$/.test(keyword) && Number(value) >= MAX_REPEATS),
  );
}

const basic = once((tool: ToolSpec) => pruned(tool, (keyword) => BASIC.has(keyword)));
const inWords = once((tool: ToolSpec) =>
  restated(tool, { type: "object", properties: {}, additionalProperties: true }, tool.input_schema),
);

/** The tools that a refusal names, or points to by position, each with the form that it should take next. */
export function refusedSchemas({ tools }: Request, refusal: string): string[] {
  const words = new Set(refusal.match(/(?<=(?:function|tool):? ['"`]?)[\w-]+/gi));
  const places = [
    ...refusal.matchAll(/(?:function_?declarations|tools(?!\[0\]\.function_?decl))[.[",]+(\d+)/gi),
  ];
  return orderedTools(tools)
    .filter(({ name }, index) => words.has(name) || places.some(([, at]) => Number(at) === index))
    .map((tool) => `${basic(tool) === tool ? "words" : "basic"} ${tool.name}`);
}

export function withPlainerSchemas(request: Request, blamed?: ReadonlySet<string>): Request {
  const plainer = (tool: ToolSpec): ToolSpec => {
    if (blamed?.has(`words ${tool.name}`)) return inWords(tool);
    return (blamed?.has(`basic ${tool.name}`) ?? true) ? basic(tool) : tool;
  };
  return withTools(request, request.tools.map(plainer));
}

function restated(tool: ToolSpec, input_schema: JsonSchema, rules: JsonSchema): ToolSpec {
  const description = `${tool.description}\nThe arguments must fit this JSON Schema: ${JSON.stringify(rules)}`;
  return Object.freeze({ ...tool, description, input_schema });
}

function pruned(tool: ToolSpec, keep: Keep): ToolSpec {
  let isChanged = false;
  function prune(schema: unknown): unknown {
    if (Array.isArray(schema)) return schema.map(prune);
    if (!isSchema(schema)) return schema;
    const kept: Record<string, unknown> = {};
    const said: Record<string, unknown> = {};
    for (const [keyword, value] of Object.entries(schema)) {
      if (!keep(keyword, value)) {
        isChanged = true;
        if (!UNSAID.has(keyword)) said[keyword] = value;
      } else if (SCHEMA_MAPS.has(keyword) && isSchema(value)) {
        kept[keyword] = Object.fromEntries(
          Object.entries(value).map(([name, inner]) => [name, prune(inner)]),
        );
      } else {
        kept[keyword] = SUBSCHEMAS.has(keyword) ? prune(value) : value;
      }
    }
    if (Object.keys(said).length > 0)
      kept.description = `${kept.description ?? ""} It must fit ${JSON.stringify(said)}`.trim();
    return kept;
  }
  const input_schema = prune(tool.input_schema) as JsonSchema;
  return isChanged ? Object.freeze({ ...tool, input_schema }) : tool;
}

function isSchema(value: unknown): value is JsonSchema {
  return typeof value === "object" && value !== null;
}
