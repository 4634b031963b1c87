import { existsSync, readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, join, relative, sep } from "node:path";

export function isDirectory(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Empty if there is no such folder. */
export function namesIn(dir: string): string[] {
  return isDirectory(dir) ? readdirSync(dir) : [];
}

/** Sorted, and without hidden entries. */
export function entriesOf(dir: string): string[] {
  return namesIn(dir)
    .filter((name) => !name.startsWith("."))
    .sort();
}

/** The entry of that name, in whatever letter case it was saved, even if it is a link that leads nowhere. */
export function fileLike(dir: string, name: string): string | undefined {
  const alike = entriesOf(dir).filter((entry) => entry.toLowerCase() === name.toLowerCase());
  return alike[0] && join(dir, alike.includes(name) ? name : alike[0]);
}

/** The steps from `dir` down to `path`, or null if it lies elsewhere. */
export function stepsWithin(dir: string, path: string): string[] | null {
  const way = relative(dir, path);
  const steps = way.split(sep);
  return steps[0] === ".." || isAbsolute(way) ? null : steps;
}

/** Where Node would find that package from `file`, whatever the package exports. */
export function packageDir(name: string, file: string): string | undefined {
  const folders = createRequire(file).resolve.paths(name) ?? [];
  return folders.map((folder) => join(folder, name)).find((dir) => existsSync(join(dir, "package.json")));
}
