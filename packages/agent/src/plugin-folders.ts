import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "@vellumai/plugin-api";
import type { LoadedPlugin } from "@vellumai/runtime";

type Origin = LoadedPlugin["origin"];

/** Where the plugins that came from files are. */
export function originsOf(plugins: readonly (Plugin | LoadedPlugin)[]): Origin[] {
  const origins = plugins.flatMap((plugin) => (plugin as Partial<LoadedPlugin> | null)?.origin ?? []);
  return origins.filter(({ kind, path }) => kind === "plugin" && existsSync(path));
}

export function skillFoldersOf(plugins: readonly Pick<Origin, "path">[]): string[] {
  return plugins.map(({ path }) => join(path, "skills")).filter(existsSync);
}

export function namesServers({ path }: Origin): boolean {
  return readdirSync(path).some((name) => /^\.?mcp\.json$/i.test(name));
}
