import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Confinement } from "@vellumai/plugin-api";
import { openStoreFiles } from "@vellumai/runtime";
import {
  bubblewrap,
  checkPermissions,
  checkUrl,
  intersection,
  type PermissionLists,
  ungranted,
} from "@vellumai/sandbox";
import { installation, outermostModules } from "../installed.js";
import { environmentFor } from "../isolation/environment.js";
import { type Manifest, manifestFile } from "../manifest.js";
import type { Problems } from "../problems.js";
import { cacheOfSandboxed, codeDir, GRANT_FILE, type LoadOptions, type Source } from "../sources.js";
import { readJson } from "../text.js";
import { Restrictions } from "./restrictions.js";

const MAX_DENIALS = 100;

/** A plugin's sandbox, with what the loader needs to start its process there. */
export interface PluginSandbox extends Confinement {
  readonly permissions: PermissionLists;
  readonly cacheDir: string | undefined;
  readonly restrictions: Restrictions;
}

export function askedIn(dir: string): { asked: PermissionLists; isDeclared: boolean } {
  const file = manifestFile(dir);
  const manifest: Manifest = Object(file && readJson(file));
  return { asked: askedBy(manifest), isDeclared: manifest.permissions !== undefined };
}

function askedBy({ permissions, env }: Pick<Manifest, "permissions" | "env">): PermissionLists {
  const asked = checkPermissions(permissions, "permissions");
  const more = checkPermissions({ env: Array.isArray(env) ? env : [] }, "package");
  return { ...asked, env: [...new Set([...asked.env, ...more.env])] };
}

/** Undefined if the plugin is at fault, which `problems` is told. Rejects if the host is. */
export async function sandboxFor(
  source: Source,
  manifest: Manifest,
  options: LoadOptions,
  problems: Problems,
): Promise<PluginSandbox | undefined> {
  const { name, stateDir, workspaceDir } = source;
  const [dir, grantFile] = [codeDir(source), join(stateDir, GRANT_FILE)];
  const code = source.skillFolders ?? [dir];
  // The file came with the folder, so it counts only where the alternative is no sandbox at all.
  const granted = options.sandbox
    ? checkPermissions(new Map(Object.entries(options.grants ?? {})).get(name), `grants.${name}`)
    : await problems.attempt(grantFile, () => checkPermissions(readJson(grantFile), "grant"));
  const asked = await problems.attempt(dir, () => {
    refuseLinks(dir, false);
    return askedBy(manifest);
  });
  if (!granted || !asked) return undefined;
  for (const [kind, items] of Object.entries(ungranted(asked, granted))) {
    if (items.length > 0)
      problems.warn(dir, `It asks for "${kind}": ${JSON.stringify(items)}, which is not all granted.`);
  }

  const permissions = intersection(asked, granted);
  const { net } = permissions;
  const sandbox = typeof options.sandbox === "object" ? options.sandbox : bubblewrap();
  (await sandbox.wrap({ command: "true", args: [], cwd: "/", env: {}, net })).close?.();

  const cacheDir = workspaceDir && cacheOfSandboxed(workspaceDir, name);
  const read = [...code, ...outermostModules(dir), ...installation(), ...permissions.read];
  const write = [join(stateDir, "data"), ...(cacheDir ? [cacheDir] : []), ...permissions.write];
  // Its code stays read-only even inside a folder that it may write.
  const hide = [...code, ...installation(), ...(workspaceDir ? [workspaceDir] : [])];
  const { env } = environmentFor(permissions.env, options.secretEnv ?? []);
  const denials = new Set<string>();
  const onDenied = (message: string): void => {
    if (denials.has(message) || denials.size === MAX_DENIALS) return;
    denials.add(message);
    process.stderr.write(`Plugin "${name}": ${message}\n`);
  };
  return {
    permissions,
    restrictions: new Restrictions([...read, ...write]),
    cacheDir,
    env,
    wrap: (command) =>
      sandbox.wrap({
        ...command,
        env: { ...env, ...command.env },
        ...{ net, read, write, onDenied },
        hide: [...hide, ...openStoreFiles()],
      }),
    checkUrl: (url) => checkUrl(url, net),
  };
}

/** This process reads a plugin's settings and skills, and opens its data folder, so a link there could lead anywhere. */
function refuseLinks(dir: string, isSkills: boolean): void {
  if (!lstatSync(dir, { throwIfNoEntry: false })) return;
  for (const entry of readdirSync(dir, { withFileTypes: true })) {
    const path = join(dir, entry.name);
    const holdsSkills = isSkills || entry.name.toLowerCase() === "skills";
    if (entry.name === "node_modules" && !isSkills) continue;
    if (entry.isSymbolicLink())
      throw new Error(`${path} is a link, which a sandboxed plugin may not have there.`);
    if (entry.isDirectory() && holdsSkills) refuseLinks(path, true);
  }
}
