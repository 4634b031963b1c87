import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";

export function absolute(path: string): string {
  return resolve(path.replace(/^~(?=$|\/)/, homedir));
}

/** Where a path leads, whether or not it exists. Throws if a folder on the way cannot be searched. */
export function real(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!["ENOENT", "ENOTDIR", "ELOOP"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    return join(/* turbopackIgnore: true */ real(dirname(path)), basename(path));
  }
}

export function isWithin(folder: string, path: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}
