import { lookup } from "node:dns/promises";
import { existsSync } from "node:fs";
import { cp, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Command, Sandbox } from "@vellumai/plugin-api";
import { runProgram } from "./download.js";

export interface Dependent {
  readonly dependencies?: Record<string, string>;
  readonly optionalDependencies?: Record<string, string>;
}

const INSTALL = [
  "install",
  "--ignore-scripts",
  "--legacy-peer-deps",
  "--no-audit",
  "--no-fund",
  "--loglevel=error",
];

/**
 * Installs what the manifest depends on into `dir`. A dependency could name a file of this machine, or a git
 * repository whose script npm would run, so npm runs in the sandbox, where it reaches only the registries.
 */
export async function installDependencies(
  manifest: Dependent,
  dir: string,
  { scratch, sandbox, signal }: { scratch: string; sandbox: Sandbox | undefined; signal: AbortSignal },
): Promise<void> {
  const isNeeded = ([name]: [string, string]): boolean =>
    name !== "@vellumai/plugin-api" && !existsSync(join(dir, "node_modules", name));
  const [dependencies, optionalDependencies] = [manifest.dependencies, manifest.optionalDependencies].map(
    (listed) => Object.fromEntries(Object.entries(listed ?? {}).filter(isNeeded)),
  );
  if (Object.keys({ ...dependencies, ...optionalDependencies }).length === 0) return;

  // Apart from the plugin, so that its own .npmrc, lock file and workspaces count for nothing.
  const cwd = join(scratch, "dependencies");
  await mkdir(join(cwd, "node_modules"), { recursive: true });
  await writeFile(join(cwd, "package.json"), JSON.stringify({ dependencies, optionalDependencies }));
  const npm = { command: "npm", args: INSTALL, cwd, env: process.env };
  const confined = await sandbox?.wrap({
    ...npm,
    ...(await needsOf(npm, signal)),
    args: [...INSTALL, "--git=false"],
    write: [cwd],
  });
  await runProgram(confined ?? npm, signal).finally(confined?.close);
  await cp(join(cwd, "node_modules"), join(dir, "node_modules"), { recursive: true, verbatimSymlinks: true });
}

/** The user's registries, by name and by address since they may be private, and the files that lead to them. */
async function needsOf(npm: Command, signal: AbortSignal): Promise<{ net: string[]; read: string[] }> {
  const config = JSON.parse(await runProgram({ ...npm, args: ["config", "list", "--json"] }, signal));
  const registries = Object.keys(config).filter((key) => /(^|:)registry$/.test(key));
  const hosts = registries.map(async (key) => {
    const { hostname, port } = new URL(config[key]);
    const found = await lookup(hostname, { all: true }).catch(() => []);
    const names = [
      hostname,
      ...found.map(({ address, family }) => (family === 6 ? `[${address}]` : address)),
    ];
    return names.map((name) => (port ? `${name}:${port}` : name));
  });
  const read = [config.userconfig, config.globalconfig, config.cafile, process.env.NODE_EXTRA_CA_CERTS];
  return { net: (await Promise.all(hosts)).flat(), read: read.filter(Boolean) };
}
