import type { Stats } from "node:fs";
import { lstat, readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Host, ToolContext } from "@vellumai/plugin-api";
import type { Settings } from "../options.js";
import { queued } from "../queue.js";
import { Refusal } from "../refusal.js";
import { respelled } from "./look-alike.js";

const MAX_LINKS = 40;
const MAX_PATH_CHARS = 4096;

/** Holds saved attachments. It cannot be listed, so a conversation finds only those whose paths it was told. */
export const ATTACHMENTS = ".attachments";

/** Where the runtime puts each tenant's working directory. */
export const TENANTS = ".tenants";

/** The hosts of plugins that serve one tenant alone, each with its data folder. */
export const tenantsOwn: WeakMap<Host, string> = new WeakMap();

/** Where the file tools may go. */
export interface Bounds {
  readonly workingDir: string;
  readonly exclude: readonly string[];
}

/** A store's files are always out of bounds. Even reading one would drop its locks, and so lose data. */
export async function boundsOf(
  settings: Settings,
  { workingDir, host, scope }: Pick<ToolContext, "workingDir" | "host" | "scope">,
): Promise<Bounds> {
  if (settings.workingDir && scope.tenantId && !tenantsOwn.has(host)) {
    throw new Refusal(
      "Tenants would share the workspace plugin's own workingDir. Give workingDir to the runtime instead.",
    );
  }
  const exclude = [...settings.exclude, TENANTS, ...(await host.storeFiles())];
  return { workingDir: settings.workingDir ?? workingDir, exclude };
}

/** Whether a real, absolute path is excluded or lies under one that is. With its stats, another name for it counts too. */
export type ExclusionTest = (real: string, stats?: Stats | null) => boolean;

export class Excluded extends Refusal {}

/** A path inside the working directory, with every symbolic link resolved. */
export interface Place {
  /** The real working directory. */
  readonly root: string;
  readonly absolute: string;
  /** From the root, with forward slashes; `.` for the root itself. */
  readonly name: string;
  /** Null if nothing is there yet. */
  readonly stats: Stats | null;
  readonly isExcluded: ExclusionTest;
}

/** Finds where a path really leads, whether or not it exists. Refuses one that leaves the directory. */
export async function locate({ workingDir, exclude }: Bounds, path: string): Promise<Place> {
  if (path.includes("\0") || path.length > MAX_PATH_CHARS) {
    throw new Refusal(`A path has at most ${MAX_PATH_CHARS} characters, and no NUL.`);
  }
  const root = await follow(resolve(workingDir));
  const absolute = await follow(resolve(root, await respelled(root, path)));
  const name = relative(root, absolute).split(sep).join("/") || ".";
  if (!isWithin(root, absolute) || path.startsWith("~/")) {
    throw new Refusal(`${path} leads outside the working directory. Only files inside it can be used.`);
  }
  const isExcluded = await exclusionsOf({ workingDir: root, exclude });
  const stats = await lstat(absolute).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT" || isExcluded(absolute)) return null;
    throw error;
  });
  if (isExcluded(absolute, stats)) throw new Excluded(`${path} is excluded from the file tools.`);
  return { root, absolute, name, stats, isExcluded };
}

export async function exclusionsOf({ workingDir, exclude }: Bounds): Promise<ExclusionTest> {
  const root = await follow(resolve(workingDir));
  const spellings = excludedPaths(root, exclude);
  const excluded = await Promise.all(spellings.map(async (one) => asPrefix(await follow(one))));
  const unlisted = asPrefix(await follow(join(root, ATTACHMENTS)));
  const files = await Promise.all(spellings.map((one) => stat(one).catch(() => null)));
  return (real, stats) => {
    if (stats && files.some((file) => file?.ino === stats.ino && file.dev === stats.dev)) return true;
    const path = asPrefix(real);
    return path === unlisted || excluded.some((prefix) => path.startsWith(prefix));
  };
}

/** As in `.gitignore`, a leading slash may also mean the working directory. */
export function excludedPaths(root: string, exclude: readonly string[]): string[] {
  return [...new Set(exclude.flatMap((one) => [resolve(root, one), join(root, one)]))];
}

/**
 * With a sandbox, one call at a time uses a working directory. A command could otherwise swap a folder for a link
 * just after a path was checked, and so reach outside through another conversation's call.
 */
export async function apartFromCommands<Result>(
  { shell }: Settings,
  { workingDir }: Bounds,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!shell?.sandbox) return work();
  const root = await follow(resolve(workingDir));
  // Waits for the end of a command from which the tenants' folder is not hidden.
  if (basename(dirname(root)) === TENANTS) await queued(dirname(root), async () => {});
  return queued(`${root}\0`, work);
}

/** Like `locate`, for something that has to be there. */
export async function locateExisting(bounds: Bounds, path: string): Promise<Place & { stats: Stats }> {
  const { stats, ...place } = await locate(bounds, path);
  if (!stats) throw new Refusal(`${path} does not exist. Use list_files to see what does.`);
  return { ...place, stats };
}

/** What is in `ATTACHMENTS` is later shown to commands and erased, so no link may stand in for it. */
export async function locateAttached(bounds: Bounds, path: string): Promise<Place> {
  const place = await locate(bounds, `${ATTACHMENTS}/${path}`);
  if (place.name !== `${ATTACHMENTS}/${path}`)
    throw new Refusal("was not saved, since a link is in the way.");
  return place;
}

/** Refuses a folder, and anything whose reading could block or never end. */
export function requireFile(name: string, stats: Stats): void {
  if (stats.isDirectory()) throw new Refusal(`${name} is a folder. Use list_files to see what is in it.`);
  if (!stats.isFile()) throw new Refusal(`${name} is a pipe, socket or device, not a regular file.`);
}

export function isWithin(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== ".." && !isAbsolute(steps);
}

/** Folded, because many file systems ignore letter case and Unicode form. */
function asPrefix(path: string): string {
  return join(path, sep).normalize().toLowerCase();
}

/** `realpath`, extended to missing files and to links whose targets are missing. */
export async function follow(path: string, budget = { links: MAX_LINKS }): Promise<string> {
  const real = await realpath(path).catch(() => null);
  if (real !== null || dirname(path) === path) return real ?? path;
  const parent = await follow(dirname(path), budget);
  const leaf = join(parent, basename(path));
  const target = await readlink(leaf).catch(() => null);
  if (target === null) return leaf;
  if (budget.links-- === 0) throw new Refusal("The path runs through a loop of symbolic links.");
  // Not normalised: a `..` in a target applies after the links before it.
  return follow(isAbsolute(target) ? target : parent + sep + target, budget);
}
