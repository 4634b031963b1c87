import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { AgentError } from "@vellumai/runtime";
import { entriesOf } from "./files.js";
import { DEFAULT_PREFIX, DISABLED_MARKER, findSources, isEnabled, type LoadOptions } from "./sources.js";

/** The names of the default plugins that the workspace turns off. */
export async function disabledDefaults(workspaceDir: string): Promise<string[]> {
  const root = join(workspaceDir, "plugins");
  return entriesOf(root)
    .filter((folder) => folder.startsWith(DEFAULT_PREFIX) && !isEnabled({ stateDir: join(root, folder) }))
    .map((folder) => folder.slice(DEFAULT_PREFIX.length));
}

/**
 * Writes or removes a plugin's .disabled file. A name that no plugin of the workspace has is taken for a
 * default's; if `defaults` lists those, any other name rejects with `invalid_input`.
 */
export async function setPluginEnabled(
  workspaceDir: string,
  name: string,
  enabled: boolean,
  options: LoadOptions & { defaults?: readonly string[] } = {},
): Promise<void> {
  const source = (await findSources(workspaceDir, options)).find((other) => other.name === name);
  const bareName = name.startsWith(DEFAULT_PREFIX) ? name.slice(DEFAULT_PREFIX.length) : name;
  if (!source && !(options.defaults?.includes(bareName) ?? /^[\w-]+$/.test(bareName))) {
    throw new AgentError("invalid_input", `There is no plugin named "${name}" in ${workspaceDir}.`);
  }

  const stateDir = source?.stateDir ?? join(workspaceDir, "plugins", DEFAULT_PREFIX + bareName);
  if (enabled) return rm(join(stateDir, DISABLED_MARKER), { force: true });
  await mkdir(stateDir, { recursive: true, mode: 0o700 });
  await writeFile(join(stateDir, DISABLED_MARKER), "");
}
