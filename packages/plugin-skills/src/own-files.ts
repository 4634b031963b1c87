import { readdirSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import type { Skill } from "./skill-file.js";
import { readText, startOf } from "./text.js";

const MAX_LISTED = 100;
const MAX_BYTES = 32 * 1024 * 1024;
const PAGE_CHARS = 50_000;

/** A skill's other files, shallowest first, from its folder. */
export function filesOf({ dir, file }: Skill): string[] {
  const files: string[] = [];
  const folders = [dir];
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (/^(\.|node_modules$|__pycache__$)/.test(entry.name) || path === file) continue;
      if (entry.isDirectory()) folders.push(path);
      else if (files.push(relative(dir, path)) > MAX_LISTED) return [...files.slice(0, -1), "and more"];
    }
  }
  return files;
}

/** A page of a file that really lies in a skill's folder. Hidden files, where secrets are kept, are refused. */
export function readOwnFile(
  skills: readonly Skill[],
  path: string,
  offset: number,
  storeFiles: readonly string[],
): string {
  const isOwn = (place: string): boolean =>
    skills.some(({ dir }) => place.startsWith(dir + sep) && !place.includes(`${sep}.`, dir.length));
  // Checked as written too, so that the answer never tells whether a file elsewhere exists.
  const real = isAbsolute(path) && isOwn(join(path)) ? realpathSync(join(path)) : undefined;
  if (real === undefined || !isOwn(real)) {
    throw new Error(
      "Give the absolute path of a file, not a hidden one, in the folder that skill_load names.",
    );
  }
  const { dev, ino } = statSync(real);
  const stores = storeFiles.map((file) => statSync(file, { throwIfNoEntry: false }));
  if (stores.some((file) => file?.ino === ino && file.dev === dev)) {
    throw new Error("That file belongs to a store, and cannot be read.");
  }
  const rest = readText(real, MAX_BYTES).slice(offset);
  const page = startOf(rest, PAGE_CHARS).toWellFormed();
  if (page.length === rest.length) return page || "[There is no more text.]";
  return `[There is more. For the next page, set offset to ${offset + page.length}.]\n${page}`;
}
