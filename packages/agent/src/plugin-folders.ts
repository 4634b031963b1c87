import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "@vellumai/plugin-api";
import type { SkillPlugin } from "@vellumai/plugin-skills";
import type { LoadedPlugin } from "@vellumai/runtime";

type Origin = LoadedPlugin["origin"];

/** Where the plugins that came from files are. */
export function originsOf(plugins: readonly (Plugin | LoadedPlugin)[]): Origin[] {
  const origins = plugins.flatMap((plugin) => (plugin as Partial<LoadedPlugin> | null)?.origin ?? []);
  return origins.filter(({ kind, path }) => kind === "plugin" && existsSync(path));
}

export function pluginsWithSkills(plugins: readonly (Plugin | LoadedPlugin)[]): SkillPlugin[] {
  return plugins
    .flatMap((plugin) => originsOf([plugin]).map(({ path }) => ({ name: plugin.name, dir: path })))
    .filter(({ dir }) => existsSync(join(dir, "skills")));
}

/** What their skills refer to, such as shared scripts. A link could lead anywhere, and is left out. */
export async function skillPathsOf(plugins: readonly SkillPlugin[]): Promise<string[]> {
  const { skills } = await (await import("@vellumai/plugin-skills")).findSkills([], plugins);
  const shared = skills
    .flatMap(({ shared }) => shared)
    .filter((path) => existsSync(path) && realpathSync(path) === path);
  return [...new Set([...plugins.map(({ dir }) => join(dir, "skills")), ...shared])];
}

export function namesServers({ path }: Origin): boolean {
  return readdirSync(path).some((name) => /^\.?mcp\.json$/i.test(name));
}
