import { existsSync, readFileSync } from "node:fs";
import { dirname, extname, join, parse, resolve } from "node:path";
import type { PluginHooks, ToolDefinition } from "@vellumai/plugin-api";
import { closest } from "fastest-levenshtein";
import { entriesOf } from "./files.js";
import type { Importer } from "./importer.js";
import { withMethods } from "./methods.js";
import type { Problems } from "./problems.js";
import { toolListsIn } from "./sources.js";
import { readJson } from "./text.js";

/** Where two files share a name, the earlier extension wins. */
export const CODE_EXTENSIONS: readonly string[] = [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"];
const NOT_A_SURFACE = /^_|\.(d|test|spec)\.[cm]?[jt]s$/;

export interface FoundTool {
  readonly file: string;
  readonly tool: ToolDefinition;
}

export async function loadHooks(
  dir: string,
  names: readonly string[],
  importer: Importer,
  problems: Problems,
): Promise<PluginHooks> {
  const hooks: Record<string, unknown> = {};
  for (const [name, file] of codeFiles(join(dir, "hooks"), problems)) {
    await problems.attempt(file, async () => {
      if (!names.includes(name)) {
        const guess = closest(name.toLowerCase(), names);
        throw new Error(`"${name}" is not a hook. Did you mean "${guess}"? Start a helper's name with "_".`);
      }
      const hook = await importer.importDefault(file);
      if (typeof hook !== "function") throw new Error("Its default export must be a function.");
      hooks[name] = hook;
      const code = readFileSync(file, "utf8");
      if (code.includes("skill_execute") && !code.includes("call_deferred_tool")) {
        const message =
          "A history has no skill_execute here: a skill's tool is call_deferred_tool's input.name.";
        problems.warn(file, message);
      }
    });
  }
  return hooks;
}

export async function loadTools(dir: string, importer: Importer, problems: Problems): Promise<FoundTool[]> {
  const tools: FoundTool[] = [];
  for (const [name, file] of codeFiles(join(dir, "tools"), problems)) {
    await problems.attempt(file, async () => {
      const tool = (await importer.importDefault(file)) as ToolDefinition | null;
      if (typeof tool !== "object" || tool === null) throw new Error("Its default export must be a tool.");
      const ownName = tool.name ?? name.replace(/[^a-zA-Z0-9]+/g, "_");
      tools.push({ file, tool: { ...yieldDeclaredIn(file), ...withMethods(tool), name: ownName } });
    });
  }
  return tools;
}

/** One entry of a TOOLS.json. The runtime checks the fields that it is given. */
interface SkillTool extends Pick<ToolDefinition, "name" | "description" | "category" | "input_schema"> {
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
        found.push({ file, tool: await toSkillTool(entry, file, importer) }),
      );
    }
  }
  return found;
}

function entriesIn(file: string): SkillTool[] {
  const { version = 1, tools } = Object(readJson(file));
  if (Number(version) !== 1) throw new Error(`Its "version" is ${version}, and only 1 is known.`);
  if (!Array.isArray(tools)) throw new Error('It has no list of "tools".');
  return tools.map(Object);
}

async function toSkillTool(entry: SkillTool, file: string, importer: Importer): Promise<ToolDefinition> {
  const { name, description, category, input_schema, risk: defaultRiskLevel, executor } = entry;
  if (typeof executor !== "string") throw new Error(`The tool "${name}" has no "executor".`);
  const path = resolve(dirname(file), executor.replaceAll("\\", "/"));
  const subject = `The executor of "${name}", ${executor},`;
  if (!existsSync(path)) throw new Error(`${subject} does not exist.`);
  const { run } = await importer.importAll(path).catch((error) => {
    throw new Error(`${subject} did not load: ${error?.message ?? error}`);
  });
  if (typeof run !== "function") throw new Error(`${subject} must export a function named run.`);
  const tool = { name, description, category, input_schema, defaultRiskLevel, deferred: true };
  return { ...tool, ...yieldDeclaredIn(path), execute: run as ToolDefinition["execute"] };
}

/** Vellum's tools have no `canYield`. One whose own code names `yieldToUser` means it. */
function yieldDeclaredIn(file: string): Pick<ToolDefinition, "canYield"> {
  return readFileSync(file, "utf8").includes("yieldToUser") ? { canYield: true } : {};
}

/** The files directly in a folder, by their names without the extension. */
function codeFiles(dir: string, problems: Problems): Map<string, string> {
  const names = entriesOf(dir).filter((name) => !NOT_A_SURFACE.test(name));
  const files = new Map<string, string>();
  for (const name of names) {
    const extension = extname(name);
    if (CODE_EXTENSIONS.includes(extension)) {
      const stem = parse(name).name;
      const winner = CODE_EXTENSIONS.find((other) => names.includes(stem + other));
      files.set(stem, join(dir, stem + winner));
    } else if (/^\.[cm]?[jt]sx?$/i.test(extension)) {
      problems.fail(join(dir, name), `Its name must end in one of ${CODE_EXTENSIONS.join(", ")}.`);
    }
  }
  return files;
}
