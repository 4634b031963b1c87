import type { JsonSchema, ToolDefinition } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { catalogOf, entryOf, indexSkills } from "./catalog.js";
import { skillNamed } from "./find.js";
import { loadSkill, withPlaces } from "./load.js";
import { filesOf, locate, readOwnFile } from "./own-files.js";
import type { Skill } from "./skill-file.js";

const MAX_FOUND = 8;
const READS = { defaultRiskLevel: "low", category: "skills", readOnly: true, idempotent: true } as const;

/** The list of skills is part of a description, so it is cached with the tools and needs no hook. */
export function defineTools(all: readonly Skill[], catalogChars: number): ToolDefinition[] {
  const skills = all.filter(({ isHidden }) => !isHidden);
  if (skills.length === 0)
    return all.some((skill) => filesOf(skill).length > 0 || skill.shared.length > 1) ? [readTool(all)] : [];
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
    input_schema: fields({
      skill: { type: "string", description: "The skill's name." },
      arguments: { type: "string", description: "What to apply it to, if it takes anything." },
    }),
    async execute(input, ctx) {
      const skill = skillNamed(skills, input.skill as string);
      if (!skill) {
        return {
          content: `No skill has that name. The nearest:\n${await search(input.skill as string)}`,
          isError: true,
        };
      }
      const { text, tools } = loadSkill(skill, (input.arguments ?? "") as string, ctx);
      ctx.revealTools(tools);
      ctx.keepResult();
      return text;
    },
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
  return [load, readTool(all), ...(catalog.isWhole ? [] : [find])];
}

/** Its schema makes `path` absolute, so that gates judge the real file, as they do for any other tool. */
function readTool(skills: readonly Skill[]): ToolDefinition {
  const json = fields({
    path: { type: "string", description: "Absolute, or from the skill's folder." },
    skill: { type: "string", description: "The skill's name, if the path is relative." },
    offset: { type: "integer", minimum: 0, description: "The character to start at." },
  });
  const input = z.pipe(
    z.strictObject({
      path: z.string(),
      skill: z.optional(z.string()),
      offset: z._default(z.int().check(z.gte(0)), 0),
    }),
    z.transform(({ path, skill = "", offset }) => {
      const named = skillNamed(skills, skill);
      return { path: locate(named ? [named] : skills, (one) => withPlaces(path, one)), offset };
    }),
  );
  return {
    ...READS,
    name: "skill_read",
    description: "Reads a text file of a skill.",
    // zod/mini gives no JSON Schema of its own.
    input_schema: { "~standard": { ...input["~standard"], jsonSchema: { input: () => json } } },
    execute: async ({ path, offset }, { host }) =>
      readOwnFile(skills, path as string, offset as number, await host.storeFiles()),
  };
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
