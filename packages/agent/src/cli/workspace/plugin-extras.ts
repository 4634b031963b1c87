import { join } from "node:path";
import type { LoadProblem } from "@vellumai/loader";

/** What a plugin's folder holds for the skills and MCP plugins, which the loader does not read. */
export interface Extras {
  readonly skills: readonly string[];
  readonly servers: readonly string[];
  readonly problems: readonly LoadProblem[];
}

/** Starts no server. */
export async function extrasOf(plugin: string, path: string): Promise<Extras> {
  const [{ findSkills }, { readPluginServers }] = await Promise.all([
    import("@vellumai/plugin-skills"),
    import("@vellumai/plugin-mcp"),
  ]);
  const { skills, problems: ofSkills } = await findSkills([], [{ name: plugin, dir: path }]);
  const { servers, problems: ofServers } = readPluginServers([{ path, storageDir: join(path, "data") }]);
  return {
    skills: skills.map(({ name }) => name),
    servers: Object.keys(servers),
    problems: [...ofSkills, ...ofServers].map(({ file, message }) => ({
      plugin,
      file,
      message,
      severity: "error",
    })),
  };
}
