import type { JsonSchema } from "@vellumai/plugin-api";
import type { Tool } from "./tool.js";

/** Gives the names of the tools that match a query, best first. */
export type ToolSearch = (query: string) => string[];

export async function indexTools(tools: readonly Tool[]): Promise<ToolSearch> {
  const [{ default: MiniSearch }, { stem }] = await Promise.all([import("minisearch"), import("porter2")]);
  const index = new MiniSearch({
    idField: "name",
    fields: ["name", "category", "description", "parameters"],
    tokenize: (text) => text.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u),
    processTerm: (term) => stem(term.toLowerCase()),
    searchOptions: { boost: { name: 3, parameters: 0.4 } },
  });
  index.addAll(
    tools.map(({ spec, info }) => ({
      ...spec,
      category: info.category,
      parameters: parametersOf(spec.input_schema),
    })),
  );
  return (query) => index.search(query).map(({ id }) => id);
}

function parametersOf({ properties = {} }: JsonSchema): string {
  return Object.entries(properties as Record<string, JsonSchema>)
    .map(([name, { description = "" }]) => `${name} ${description}`)
    .join(" ");
}
