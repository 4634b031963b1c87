import { lstat, readdir } from "node:fs/promises";
import { isAbsolute, resolve, sep } from "node:path";

/** Whether a name could be stored in another way that looks the same. */
export function mayHaveLookAlike(path: string): boolean {
  return /[^!-~]/.test(path);
}

/** The path as the disk spells it: each missing name gives way to its look-alike, if there is just one. */
export async function respelled(root: string, path: string): Promise<string> {
  if (!mayHaveLookAlike(path)) return path;
  const names = path.split(sep);
  let folder = isAbsolute(path) ? sep : root;
  for (const [index, name] of names.entries()) {
    if (!(await lstat(resolve(folder, name)).catch(() => null))) {
      const siblings = await readdir(folder).catch(() => []);
      const [match, rival] = siblings.filter((sibling) => looks(sibling) === looks(name));
      if (match === undefined || rival !== undefined) break;
      names[index] = match;
    }
    folder = resolve(folder, names[index] ?? name);
  }
  return names.join(sep);
}

/** macOS decomposes accents, and puts a no-break space in the names of screenshots. */
function looks(name: string): string {
  return name.normalize().replace(/[\u00a0\u202f]/g, " ");
}
