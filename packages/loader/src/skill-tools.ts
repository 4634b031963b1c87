import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { ToolDefinition } from "@vellumai/plugin-api";
import type { Importer } from "./importer.js";
import type { Problems } from "./problems.js";
import { toolListsIn } from "./sources.js";
import { type FoundTool, yieldDeclaredIn } from "./surfaces.js";
import { readJson } from "./text.js";

/** One entry of a TOOLS.json. The runtime checks the fields that it is given. */
interface Entry extends Pick<ToolDefinition, "name" | "description" | "category" | "input_schema"> {
  risk?: ToolDefinition["defaultRiskLevel"];
  executor?: unknown;
}

/** The tools that the skills in these folders list. They are deferred: the model finds them when it needs them. */
export async function loadSkillTools(
  folders: readonly string[],
  importer: Importer,
  problems: Problems,
): Promise<FoundTool[]> {
  const found: FoundTool[] = [];
  for (const file of folders.flatMap(toolListsIn)) {
    for (const entry of (await problems.attempt(file, () => entriesIn(file))) ?? []) {
      await problems.attempt(file, async () =>
        found.push({ file, tool: await toTool(entry, file, importer) }),
      );
    }
  }
  return found;
}

function entriesIn(file: string): Entry[] {
  const { version = 1, tools } = Object(readJson(file));
  if (Number(version) !== 1) throw new Error(`Its "version" is ${version}, and only 1 is known.`);
  if (!Array.isArray(tools)) throw new Error('It has no list of "tools".');
  return tools.map(Object);
}

async function toTool(entry: Entry, file: string, importer: Importer): Promise<ToolDefinition> {
  const { name, description, category, input_schema, risk: defaultRiskLevel, executor } = entry;
  if (typeof executor !== "string") throw new Error(`The tool "${name}" has no "executor".`);
  const path = resolve(dirname(file), executor.replaceAll("\\", "/"));
  const subject = `The executor of "${name}", ${executor},`;
  if (!existsSync(path)) throw new Error(`${subject} does not exist.`);
  const { run } = await importer.importAll(path).catch((error) => {
    throw new Error(`${subject} did not load: ${error?.message ?? error}`);
  });
  if (typeof run !== "function") throw new Error(`${subject} must export a function named run.`);
  const execute = run as ToolDefinition["execute"];
  return {
    name,
    description,
    category,
    input_schema,
    defaultRiskLevel,
    deferred: true,
    execute,
    ...yieldDeclaredIn(path),
  };
}
