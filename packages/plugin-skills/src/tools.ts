import type { JsonSchema, ToolDefinition } from "@vellumai/plugin-api";
import { catalogOf, entryOf, indexSkills } from "./catalog.js";
import { loadSkill } from "./load.js";
import { readOwnFile } from "./own-files.js";
import type { Skill } from "./skill-file.js";

const MAX_FOUND = 8;
const READS = { defaultRiskLevel: "low", category: "skills", readOnly: true, idempotent: true } as const;

/** The list of skills is part of a description, so it is cached with the tools and needs no hook. */
export function defineTools(skills: readonly Skill[], catalogChars: number): ToolDefinition[] {
  const catalog = catalogOf(skills, catalogChars);
  let index: ReturnType<typeof indexSkills> | undefined;
  async function search(query: string): Promise<string> {
    index ??= indexSkills(skills);
    const found = (await index)(query).slice(0, MAX_FOUND);
    return found.map((skill) => entryOf(skill)).join("\n") || "No skill matches.";
  }

  const load: ToolDefinition = {
    ...READS,
    name: "skill_load",
    description: [
      "Loads a skill: instructions for one kind of task. When a task fits a skill, load it first and follow it.",
      catalog.isWhole
        ? "The skills:"
        : `There are ${skills.length} skills, listed here in short. skill_search tells more.`,
      catalog.text,
    ].join("\n"),
    input_schema: fields({ skill: { type: "string", description: "The skill's name." } }),
    async execute(input, ctx) {
      const wanted = String(input.skill).trim().normalize().toLowerCase();
      const skill = skills.find(({ name }) => name.toLowerCase() === wanted);
      if (skill) return loadSkill(skill, ctx);
      return { content: `No skill has that name. The nearest:\n${await search(wanted)}`, isError: true };
    },
  };
  const read: ToolDefinition = {
    ...READS,
    name: "skill_read",
    description: "Reads a text file in a skill's folder.",
    // An absolute `path` lets gates judge the real file, as they do for any other tool.
    input_schema: fields({
      path: { type: "string", description: "The skill's folder, a slash and the file's name." },
      offset: { type: "integer", minimum: 0, description: "The character to start at." },
    }),
    execute: async ({ path, offset = 0 }, { host }) =>
      readOwnFile(skills, path as string, offset as number, await host.storeFiles()),
  };
  const find: ToolDefinition = {
    ...READS,
    name: "skill_search",
    description: "Finds the skills that fit a task, and gives their descriptions.",
    input_schema: fields({
      query: { type: "string", maxLength: 1000, description: "A few words for the task." },
    }),
    execute: ({ query }) => search(query as string),
  };
  return catalog.isWhole ? [load, read] : [load, read, find];
}

/** The first field is required. */
function fields(properties: Record<string, JsonSchema>): JsonSchema {
  return {
    type: "object",
    properties,
    required: Object.keys(properties).slice(0, 1),
    additionalProperties: false,
  };
}
