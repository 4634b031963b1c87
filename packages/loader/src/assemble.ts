import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HookName, Plugin } from "@vellumai/plugin-api";
import type { LoadedPlugin } from "@vellumai/runtime";
import { isDirectory } from "./files.js";
import { HostBinding } from "./host-values/binding.js";
import { Importer } from "./importer.js";
import { type Manifest, mayBeCritical, readManifest } from "./manifest.js";
import { Problems } from "./problems.js";
import type { Source } from "./sources.js";
import { loadHooks, loadTools, reportUnloadedFolders } from "./surfaces.js";
import { readJson } from "./text.js";

/** What came of loading one source. */
export interface Assembly {
  /** Null if nothing of it can be used, or if it is critical and not whole. */
  readonly plugin: LoadedPlugin | null;
  /** Without the `init` and `shutdown` that the loader adds. */
  readonly ownHooks?: readonly HookName[];
  readonly isCritical: boolean;
  readonly problems: Problems;
}

export async function assemble(source: Source): Promise<Assembly> {
  const { name, kind, dir, stateDir } = source;
  const problems = new Problems(name);
  const manifest = await manifestOf(source, problems);
  if (!manifest) return { plugin: null, isCritical: kind === "plugin" && mayBeCritical(dir), problems };

  const configFile = join(stateDir, "config.json");
  const config = existsSync(configFile)
    ? await problems.attempt(configFile, () => readJson(configFile))
    : undefined;
  const binding = new HostBinding();
  const parts = await problems.attempt(dir, () =>
    importParts(source, manifest, config, binding.values, problems),
  );
  const critical = manifest.critical ?? parts?.critical ?? false;
  if (!parts || (critical && problems.errors.length > 0)) {
    return { plugin: null, isCritical: critical, problems };
  }

  const origin = {
    kind,
    path: kind === "plugin" ? dir : stateDir,
    config,
    storageDir: join(stateDir, "data"),
  };
  const hooks = binding.around(parts.hooks);
  const plugin = { ...parts, name, hooks, order: manifest.order ?? parts.order, critical, origin };
  return { plugin, ownHooks: Object.keys(parts.hooks ?? {}) as HookName[], isCritical: critical, problems };
}

async function manifestOf(
  { name, kind, dir, refusal }: Source,
  problems: Problems,
): Promise<Manifest | undefined> {
  if (refusal === undefined) return kind === "workspace" ? { name } : readManifest(dir, problems);
  problems.fail(dir, refusal);
  return undefined;
}

type Parts = Omit<Plugin, "name">;

async function importParts(
  { kind, dir, workspaceDir }: Source,
  manifest: Manifest,
  config: unknown,
  hostValues: object,
  problems: Problems,
): Promise<Parts | undefined> {
  // Plugins written for Vellum Assistant read this as they are imported.
  if (workspaceDir) process.env.VELLUM_WORKSPACE_DIR = workspaceDir;
  const importer = new Importer(dir, hostValues, workspaceDir && join(workspaceDir, ".cache", "plugins"));

  let parts: Parts | undefined;
  if (kind === "plugin") reportUnloadedFolders(dir, problems);
  if (isDirectory(join(dir, "hooks")) || isDirectory(join(dir, "tools"))) {
    const tools = kind === "plugin" ? await loadTools(dir, importer, problems) : [];
    parts = { tools, hooks: await loadHooks(dir, importer, problems) };
  } else if (manifest.exports ?? manifest.main) {
    const entry = importer.entryOf(manifest.exports ? manifest.name : `./${manifest.main}`);
    parts = await problems.attempt(entry, async () => toPlugin(await importer.importDefault(entry), config));
  } else {
    throw new Error('It has no hooks/ or tools/ folder, and its package.json has no "exports" or "main".');
  }
  return parts;
}

async function toPlugin(exported: unknown, config: unknown): Promise<Plugin> {
  const plugin = typeof exported === "function" ? await exported(config) : exported;
  if (plugin?.hooks || plugin?.tools || plugin?.instrument) return plugin;
  throw new Error("Its default export must be a plugin, or a function that makes one.");
}
