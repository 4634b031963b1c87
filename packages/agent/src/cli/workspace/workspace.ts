import { readdirSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { homedir, userInfo } from "node:os";
import { join, resolve } from "node:path";
import type { Store } from "@vellumai/runtime";
import envPaths from "env-paths";
import { POSTGRES_URL, storeAt } from "../../store-at.js";
import type { GlobalFlags, Invocation } from "../invocation.js";
import { UsageError } from "../status.js";
import type { Config } from "./config.js";

/** Where the agent keeps its own files. Every path is absolute. */
export interface Workspace {
  readonly dir: string;
  readonly configFile: string;
  readonly config: Config;
  /** The SQLite file, which is unused if there is a `database`. */
  readonly storeFile: string;
  readonly pluginDataDir: string;
  /** A Postgres URL. */
  readonly database: string | undefined;
  /** What the loader is to load besides the workspace's own plugins. */
  readonly sources: {
    readonly paths: readonly string[];
    readonly packages: readonly string[];
    readonly skills: readonly string[];
    readonly secretEnv: readonly string[];
  };
}

/** Finds the workspace and reads its config. It creates nothing. */
export async function findWorkspace(flags: GlobalFlags): Promise<Workspace> {
  const given = flags.workspace ?? process.env.VELLUM_WORKSPACE_DIR;
  const dir = given ? absolute(given) : envPaths("vellum-agent", { suffix: "" }).data;
  const stats = statSync(dir, { throwIfNoEntry: false });
  if (stats?.isDirectory() === false) throw new UsageError(`The workspace ${dir} is not a folder.`);
  const found = (stats ? readdirSync(dir) : []).filter((name) => /^config\.json$/i.test(name));
  const configFile = join(dir, found.sort().at(-1) ?? "config.json");
  const config = found.length > 0 ? await (await import("./config.js")).readConfig(configFile) : {};

  const database = flags.database ?? (process.env.VELLUM_DATABASE_URL || config.database);
  if (database !== undefined && !POSTGRES_URL.test(database)) {
    throw new UsageError("The database must be a URL that starts with postgres://.");
  }
  const secretEnv = [flags, config, ...Object.values(config.profiles ?? {})].flatMap(
    ({ apiKeyEnv }) => apiKeyEnv ?? [],
  );
  const paths = (flags.plugin ?? []).map((path) => absolute(path));
  const skills = [
    ...(flags.skills ?? []).map((path) => absolute(path)),
    ...(config.skills ?? []).map((path) => absolute(path, dir)),
  ];
  const sources = { paths, packages: config.plugins ?? [], skills, secretEnv };
  const [storeFile, pluginDataDir] = [join(dir, "agent.db"), join(dir, "plugin-data")];
  return { dir, configFile, config, storeFile, pluginDataDir, database, sources };
}

export async function openStore({ lifetime, workspace }: Invocation): Promise<Store> {
  await mkdir(workspace.dir, { recursive: true, mode: 0o700 });
  const store = await storeAt(workspace.database ?? workspace.storeFile);
  await lifetime.unlessStopped(store.open());
  lifetime.defer(() => store.close());
  return store;
}

/** The login name, which owns the command's conversations and memories. */
export function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no name.
    return `uid-${process.getuid?.()}`;
  }
}

/** A shell leaves `~` alone after `=` and inside quotes. */
function absolute(path: string, from = "."): string {
  return resolve(from, path.replace(/^~(?=$|[/\\])/, homedir));
}
