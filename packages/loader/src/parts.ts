/** Imports a plugin's code, in whichever process is to run it. It leaves the runtime out, to start quickly. */
import { join } from "node:path";
import type { HookName, Plugin } from "@vellumai/plugin-api";
import type { Compile } from "./compiler.js";
import { fileLike, isDirectory } from "./files.js";
import { HostBinding } from "./host-values/binding.js";
import { Importer } from "./importer.js";
import type { Manifest } from "./manifest.js";
import { withMethods } from "./methods.js";
import { describeError, type LoadProblem, Problems } from "./problems.js";
import { checkSettings, hooksWithConfig, type SettingsFiles, toolWithConfig } from "./settings.js";
import { type FoundTool, loadHooks, loadSkillTools, loadTools } from "./surfaces.js";

/** What to import, as plain data. */
export interface ImportPlan {
  readonly name: string;
  readonly dir: string;
  readonly workspaceDir?: string;
  /** For compiled code, in place of the workspace's shared folder. */
  readonly cacheDir?: string;
  readonly config?: unknown;
  /** Set if the plugin has a schema for `config`. */
  readonly settings?: SettingsFiles;
  /** Which of `dir`'s own folders to load. */
  readonly folders?: readonly ("hooks" | "tools")[];
  /** What the files in hooks/ may be named. */
  readonly hookNames?: readonly string[];
  /** A module that exports the plugin: a file, or the manifest that names one. */
  readonly entry?: string | Manifest;
  readonly skillFolders?: readonly string[];
}

export interface Imported {
  /** Missing if nothing of it can be used. */
  readonly parts?: Partial<Plugin>;
  /** Without the `init` and `shutdown` that the loader adds. */
  readonly ownHooks: readonly HookName[];
  /** The file that each of the tools came from. */
  readonly toolFiles: readonly string[];
  readonly problems: readonly LoadProblem[];
}

export async function importParts(plan: ImportPlan, shared?: Compile): Promise<Imported> {
  const { name, dir, workspaceDir, folders = [], skillFolders = [] } = plan;
  // Plugins written for Vellum Assistant read this as they are imported.
  if (workspaceDir) process.env.VELLUM_WORKSPACE_DIR = workspaceDir;
  const problems = new Problems(name);
  const binding = new HostBinding();
  const importer = importerFor(plan, binding.values, problems, shared);
  const settings = plan.settings && (await checkSettings(plan.settings, plan.config, importer, problems));

  let own: Partial<Plugin> | undefined = {};
  const tools: FoundTool[] = [];
  if (plan.entry) {
    const file = await problems.attempt(dir, () => entryFile(plan.entry as string | Manifest, importer));
    const make = async (): Promise<Plugin | undefined> => {
      const exported = await importer.importDefault(file as string);
      // A factory never gets settings that failed their check.
      if (typeof exported === "function" && plan.settings && !settings) return undefined;
      return toPlugin(exported, settings ? settings.value : plan.config);
    };
    own = file === undefined ? undefined : await problems.attempt(file, make);
    tools.push(...(own?.tools ?? []).map((tool) => ({ file: file as string, tool })));
  }
  if (folders.includes("tools")) tools.push(...(await loadTools(dir, importer, problems)));
  if (folders.includes("hooks"))
    own = { hooks: await loadHooks(dir, plan.hookNames ?? [], importer, problems) };
  tools.push(...(await loadSkillTools(skillFolders, importer, problems)));

  const isUsable = own !== undefined || skillFolders.some(isDirectory);
  const parts = {
    ...own,
    hooks: binding.around(settings ? hooksWithConfig(own?.hooks, settings.value) : own?.hooks),
    tools: tools.map(({ tool }) => (settings ? toolWithConfig(tool, settings.value) : tool)),
  };
  return {
    parts: isUsable ? parts : undefined,
    ownHooks: Object.keys(own?.hooks ?? {}) as HookName[],
    toolFiles: tools.map(({ file }) => file),
    problems: problems.all,
  };
}

/** A published plugin's tsconfig often extends one that is not installed, and it may not need its `paths`. */
function importerFor(
  { dir, workspaceDir, cacheDir: own }: ImportPlan,
  hostValues: object,
  problems: Problems,
  shared?: Compile,
): Importer {
  const cacheDir = own ?? (workspaceDir && join(workspaceDir, ".cache", "plugins"));
  const tsconfig = fileLike(dir, "tsconfig.json");
  try {
    return new Importer(dir, hostValues, { cacheDir, tsconfig, shared });
  } catch (error) {
    if (!tsconfig) throw error;
    problems.warn(tsconfig, `Its "paths" are not used: ${describeError(error)}`);
    return new Importer(dir, hostValues, { cacheDir, shared });
  }
}

function entryFile(entry: string | Manifest, importer: Importer): string {
  return typeof entry === "string" ? entry : importer.entryOf(entry.exports ? entry.name : `./${entry.main}`);
}

async function toPlugin(exported: unknown, config: unknown): Promise<Plugin> {
  const plugin = typeof exported === "function" ? await exported(config) : exported;
  const hasParts = plugin?.hooks || plugin?.tools || plugin?.instrument;
  if (!hasParts) throw new Error("Its default export must be a plugin, or a function that makes one.");
  if (!Array.isArray(plugin.tools ?? [])) throw new Error("Its plugin's tools must be an array.");
  return withMethods(plugin) as unknown as Plugin;
}
