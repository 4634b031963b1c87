import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Permissions, Sandbox } from "@vellumai/plugin-api";
import { entriesOf, fileLike, isDirectory, namesIn, packageDir, stepsWithin } from "./files.js";

export interface LoadOptions {
  /** Plugin folders outside the workspace. */
  paths?: readonly string[];
  /** npm packages installed in the workspace folder or above it. */
  packages?: readonly string[];
  /** Folders of skills whose TOOLS.json files are loaded, as those in the workspace's skills/ are. */
  skills?: readonly string[];
  /** False runs every plugin in this process. True runs none here, whatever a plugin asks for. */
  isolate?: boolean;
  /** Variables that no plugin's process gets, even if its manifest names them. */
  secretEnv?: readonly string[];
  /** Confines every plugin, with bubblewrap unless another sandbox is given. It outranks `isolate`. */
  sandbox?: boolean | Sandbox;
  /** By plugin. Under `sandbox`, each gets what its manifest asks for and this grants. */
  grants?: Readonly<Record<string, Permissions>>;
}

/** Where one plugin is. Finding it runs none of its code. */
export interface Source {
  readonly name: string;
  /** `workspace` is the standalone hooks/ folder or the standalone skills, which have no manifest. */
  readonly kind: "plugin" | "workspace";
  /** Holds the code. */
  readonly dir: string;
  /** Holds config.json, data/ and .disabled. A package's is in the workspace, so upgrades keep it. */
  readonly stateDir: string;
  readonly workspaceDir?: string;
  /** Set on the standalone skills. */
  readonly skillFolders?: readonly string[];
  /** Takes the place of its config.json. */
  readonly config?: unknown;
  /** Why it cannot be loaded at all. */
  readonly refusal?: string;
}

export const DISABLED_MARKER = ".disabled";
/** A plugin whose folder has this file is always sandboxed. It holds the permissions that the user granted. */
export const GRANT_FILE = "sandbox-grant.json";
/** As deep as the skills plugin looks. */
const SKILL_DEPTH = 4;
export const DEFAULT_PREFIX = "default-";

export function isEnabled({ stateDir }: Pick<Source, "stateDir">): boolean {
  return !existsSync(join(stateDir, DISABLED_MARKER));
}

export function hasGrant({ stateDir }: Pick<Source, "stateDir">): boolean {
  return existsSync(join(stateDir, GRANT_FILE));
}

/** Its compiled code is kept apart, since it could otherwise plant code for another plugin to run. */
export function cacheOfSandboxed(workspaceDir: string, name: string): string {
  return join(workspaceDir, ".cache", "sandboxed", name);
}

/** In chain order: the workspace's plugins by age, packages, paths, then standalone skills and hooks. */
export async function findSources(workspace: string, options: LoadOptions = {}): Promise<Source[]> {
  const workspaceDir = resolve(workspace);
  const sources = [
    ...(await workspacePlugins(join(workspaceDir, "plugins"))),
    ...(options.packages ?? []).map((name) => packageSource(workspaceDir, name)),
    ...(options.paths ?? []).map(folderSource),
    ...standaloneSkills(workspaceDir, options.skills ?? []),
    ...standaloneHooks(workspaceDir),
  ].filter((source, index, all) => index === all.findIndex((other) => codeDir(other) === codeDir(source)));

  return sources.map((source) => {
    const namesakes = sources.filter((other) => other.name === source.name && isEnabled(other));
    // Someone else's plugin never takes the place of the user's own.
    const first = namesakes.find((other) => !hasGrant(other)) ?? namesakes[0];
    const isSecond = first !== undefined && first !== source && isEnabled(source);
    const clash = isSecond && { refusal: `The plugin in ${first.dir} has the same name. Rename one.` };
    return { ...source, workspaceDir, ...clash };
  });
}

export function folderSource(path: string): Source {
  const dir = resolve(path);
  const missing = !isDirectory(dir) && { refusal: "There is no such folder." };
  return { name: basename(dir), kind: "plugin", dir, stateDir: dir, ...missing };
}

function packageSource(workspaceDir: string, specifier: string): Source {
  const name = basename(specifier).replace(/^plugin-/, "");
  const dir = packageDir(specifier, join(workspaceDir, "config.json"));
  const stateDir = join(workspaceDir, "plugins", name);
  const missing = !dir && { refusal: `The package ${specifier} is not installed in ${workspaceDir}.` };
  return {
    name,
    kind: "plugin",
    dir: dir ?? join(workspaceDir, "node_modules", specifier),
    stateDir,
    ...missing,
  };
}

function standaloneHooks(dir: string): Source[] {
  const stateDir = join(dir, "hooks");
  return entriesOf(stateDir).length > 0
    ? [{ name: "workspace-hooks", kind: "workspace", dir, stateDir }]
    : [];
}

function standaloneSkills(dir: string, folders: readonly string[]): Source[] {
  const name = "workspace-skills";
  const skillFolders = [...new Set([join(dir, "skills"), ...folders.map((folder) => resolve(folder))])];
  return skillFolders.flatMap(toolListsIn).length > 0
    ? [{ name, kind: "workspace", dir, stateDir: join(dir, "plugins", name), skillFolders }]
    : [];
}

/** The folder that reports name, and that is watched. */
export function codeDir({ kind, dir, stateDir, skillFolders }: Source): string {
  return skillFolders?.[0] ?? (kind === "plugin" ? dir : stateDir);
}

/** The TOOLS.json of each skill in the folder, or of the skill that it is. Skills may be grouped in folders. */
export function toolListsIn(folder: string): string[] {
  const search = (dir: string, depth: number): string[] => {
    const list = fileLike(dir, "TOOLS.json");
    if (list || fileLike(dir, "SKILL.md") || depth === SKILL_DEPTH) return list ? [list] : [];
    return entriesOf(dir).flatMap((name) =>
      name === "node_modules" ? [] : search(join(dir, name), depth + 1),
    );
  };
  return search(folder, 0);
}

/** Skills and MCP servers need no code and no manifest. Other packages start them. */
export function skillsAndServersIn(dir: string): string[] {
  const servers = namesIn(dir).filter((name) => /^\.?mcp\.json$/i.test(name));
  return existsSync(join(dir, "skills")) ? [...servers, "skills/"] : servers;
}

export function hasSkillsOrServers(dir: string): boolean {
  return skillsAndServersIn(dir).length > 0;
}

async function workspacePlugins(root: string): Promise<Source[]> {
  const folders = entriesOf(root).map((name) => join(root, name));
  const dated = await Promise.all(
    folders.filter(holdsCode).map(async (dir) => ({ dir, at: await installedAt(dir) })),
  );
  const broken = folders.filter((dir) => !existsSync(dir)).map(folderSource);
  const found = dated
    .sort((a, b) => a.at - b.at)
    .map(({ dir }) => {
      const isOutside = !stepsWithin(realpathSync(root), realpathSync(dir));
      const link = isOutside && { refusal: "It links out of the plugins folder. Pass it as a path instead." };
      return { ...folderSource(dir), ...link };
    });
  return [...found, ...broken];
}

/** Other folders hold only the state of a default or of a package. */
function holdsCode(dir: string): boolean {
  return (
    hasSkillsOrServers(dir) ||
    namesIn(dir).some((name) => /^(package\.json|hooks|tools|\.claude-plugin)$/i.test(name))
  );
}

async function installedAt(dir: string): Promise<number> {
  const meta = await import("./text.js")
    .then(({ readJson }) => readJson(join(dir, "install-meta.json")))
    .catch(() => null);
  return (
    Date.parse((meta as { installedAt?: string } | null)?.installedAt ?? "") || statSync(dir).birthtimeMs
  );
}
