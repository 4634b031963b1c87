import { join } from "node:path";
import type { HookName, ToolDefinition } from "@vellumai/plugin-api";
import { createRuntime, type LoadedPlugin } from "@vellumai/runtime";
import { HOOK_NAMES } from "@vellumai/runtime/internal";
import { fileLike, isDirectory } from "./files.js";
import { type Manifest, manifestFile, mayBeCritical, readManifest } from "./manifest.js";
import { NO_MODEL } from "./no-model.js";
import type { Imported, ImportPlan } from "./parts.js";
import { type Placed, place } from "./place.js";
import { Problems } from "./problems.js";
import {
  codeDir,
  hasGrant,
  hasSkillsOrServers,
  type LoadOptions,
  type Source,
  skillsAndServersIn,
} from "./sources.js";
import { CODE_EXTENSIONS } from "./surfaces.js";
import { readJson } from "./text.js";
import { reportUnloaded } from "./unloaded.js";

/** What came of loading one source. */
export interface Assembly extends Partial<Omit<Placed, "imported">> {
  /** Null if nothing of it can be used, or if it is critical and not whole. */
  readonly plugin: LoadedPlugin | null;
  /** Without the `init` and `shutdown` that the loader adds. */
  readonly ownHooks?: readonly HookName[];
  readonly isCritical: boolean;
  readonly problems: Problems;
}

export async function assemble(source: Source, options: LoadOptions): Promise<Assembly> {
  const { name, kind, dir, stateDir } = source;
  const problems = new Problems(name);
  const manifest = await manifestOf(source, problems);
  if (kind === "plugin") await reportUnloaded(dir, problems);
  const isSandboxed = options.sandbox || hasGrant(source);
  const sandbox =
    manifest && isSandboxed
      ? await (await import("./sandbox/confine.js")).sandboxFor(source, manifest, options, problems)
      : undefined;
  if (!manifest || (isSandboxed && !sandbox)) {
    return { plugin: null, isCritical: kind === "plugin" && mayBeCritical(dir), problems };
  }

  // A package's own settings hold until the user writes some.
  const configFile =
    fileLike(stateDir, "config.json") ?? (kind === "plugin" ? fileLike(dir, "config.json") : undefined);
  const config =
    source.config ?? (configFile && (await problems.attempt(configFile, () => readJson(configFile))));
  const schemaFile = kind === "plugin" ? schemaFileIn(dir, problems) : undefined;
  const settings = schemaFile
    ? { schemaFile, configFile: configFile ?? join(stateDir, "config.json") }
    : undefined;
  const origin = {
    kind,
    path: codeDir(source),
    config,
    storageDir: join(stateDir, "data"),
    ...(sandbox && { confinement: sandbox }),
    ...(kind === "plugin" && hasSkillsOrServers(dir) && { operatorParts: skillsAndServersIn(dir) }),
  };
  const placed = await problems.attempt(dir, () => {
    const plan = {
      name,
      dir,
      workspaceDir: source.workspaceDir,
      cacheDir: sandbox?.cacheDir,
      config,
      settings,
      hookNames: HOOK_NAMES,
      ...codeOf(source, manifest, problems),
    };
    const warn = (message: string): void => problems.warn(manifestFile(dir) ?? dir, message);
    return place(plan, manifest, sandbox ? { ...options, isolate: true } : options, warn, sandbox);
  });
  const { imported, ...where } = placed ?? {};
  for (const problem of imported?.problems ?? []) {
    problems.all.push({
      ...problem,
      message: sandbox?.restrictions.explain(problem.message) ?? problem.message,
    });
  }
  const parts = imported?.parts && { ...imported.parts, tools: await acceptedTools(imported, problems) };

  const critical = manifest.critical ?? parts?.critical ?? false;
  const isMisconfigured = problems.errors.some(({ file }) => Object.values(settings ?? {}).includes(file));
  if (!parts || isMisconfigured || (critical && problems.errors.length > 0)) {
    await placed?.release?.();
    return { plugin: null, isCritical: critical, problems };
  }
  const plugin = { ...parts, name, order: manifest.order ?? parts.order, critical, origin };
  return { plugin, ownHooks: imported?.ownHooks, isCritical: critical, problems, ...where };
}

async function manifestOf(
  { name, kind, dir, refusal }: Source,
  problems: Problems,
): Promise<Manifest | undefined> {
  if (refusal !== undefined) return void problems.fail(dir, refusal);
  const needsNone = kind === "workspace" || (!manifestFile(dir) && hasSkillsOrServers(dir));
  return needsNone ? { name } : readManifest(dir, problems);
}

function schemaFileIn(dir: string, problems: Problems): string | undefined {
  const code = CODE_EXTENSIONS.map((ending) => fileLike(dir, `config.schema${ending}`)).find(Boolean);
  const json = fileLike(dir, "config.schema.json");
  if (code && json)
    problems.warn(json, "It is ignored, since the plugin also has its schema in code. Keep one.");
  return code ?? json;
}

/** Which of its files are code to import. */
function codeOf(
  { kind, dir, skillFolders }: Source,
  manifest: Manifest,
  problems: Problems,
): Partial<ImportPlan> {
  if (kind === "workspace") return skillFolders ? { skillFolders } : { folders: ["hooks"] };
  const skills = { skillFolders: [join(dir, "skills")].filter(isDirectory) };
  const folders = (["hooks", "tools"] as const).filter((folder) => isDirectory(join(dir, folder)));
  if (!manifestFile(dir)) {
    // Other hosts' plugins keep scripts of their own kind there.
    for (const folder of folders)
      problems.warn(join(dir, folder), "It is not loaded, since there is no package.json.");
    return skills;
  }
  if (folders.length > 0) return { ...skills, folders };
  if (!hasSkillsOrServers(dir)) {
    if (manifest.exports ?? manifest.main) return { entry: manifest };
    throw new Error(
      'It has no hooks/, tools/, skills/ or mcp.json, and its package.json has no "exports" or "main".',
    );
  }
  // `npm init` names this file whether or not there is one.
  const isPlaceholder = manifest.main === "index.js" && !fileLike(dir, "index.js") && !manifest.critical;
  return manifest.exports || (manifest.main && !isPlaceholder) ? { ...skills, entry: manifest } : skills;
}

/** Asks a runtime's own rules now, since later one invalid tool would cost its whole plugin. */
async function acceptedTools({ parts, toolFiles }: Imported, problems: Problems): Promise<ToolDefinition[]> {
  const accepted: ToolDefinition[] = [];
  for (const [index, tool] of (parts?.tools ?? []).entries()) {
    await problems.attempt(toolFiles[index] as string, async () => {
      await (await createRuntime({ profiles: NO_MODEL, tools: [tool] })).close();
      const rival =
        parts?.tools?.findIndex((other) => accepted.includes(other) && other.name === tool.name) ?? -1;
      if (rival >= 0) throw new Error(`${toolFiles[rival]} has a tool named "${tool.name}" too. Rename one.`);
      accepted.push(tool);
    });
  }
  return accepted;
}
