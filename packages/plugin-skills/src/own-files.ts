import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { Skill } from "./skill-file.js";
import { readText, startOf } from "./text.js";

const MAX_LISTED = 100;
const MAX_BYTES = 32 * 1024 * 1024;
const PAGE_CHARS = 50_000;
const REFUSAL = "Give the path of a file, not a hidden one, in the folder that skill_load names.";

/** A skill's other files, shallowest first, from its folder. */
export function filesOf(skill: Skill): string[] {
  const files: string[] = [];
  const [folders, visited] = [[skill.dir], new Set([skill.dir])];
  for (const folder of folders) {
    for (const name of readdirSync(folder)) {
      const path = join(folder, name);
      const isSkipped = /^(node_modules|__pycache__)$/.test(name) || path === skill.file;
      const real = isSkipped ? undefined : realPathOf(skill, path);
      if (!real || visited.has(real)) continue;
      if (statSync(real).isDirectory()) {
        visited.add(real);
        folders.push(path);
      } else if (files.push(relative(skill.dir, path)) > MAX_LISTED)
        return [...files.slice(0, -1), "and more"];
    }
  }
  return files;
}

/** The absolute path of a file that one of these skills has. */
export function locate(skills: readonly Skill[], pathIn: (skill: Skill) => string): string {
  const found = new Set(
    skills.flatMap((skill) => {
      const path = resolve(skill.dir, pathIn(skill));
      return realPathOf(skill, path) ? path : [];
    }),
  );
  if (found.size > 1) throw new Error('Several skills have that file. Name one with "skill".');
  const [path] = found;
  if (path === undefined) throw new Error(REFUSAL);
  return path;
}

/** A page of a file that really is a skill's. Hidden files, where secrets are kept, are refused. */
export function readOwnFile(
  skills: readonly Skill[],
  path: string,
  offset: number,
  storeFiles: readonly string[],
): string {
  const real = skills.map((skill) => realPathOf(skill, path)).find(Boolean);
  if (
    !real ||
    skills.some(({ isHidden, file }) => isHidden && existsSync(file) && realpathSync(file) === real)
  )
    throw new Error(REFUSAL);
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

/** Undefined unless the skill has such a file. A link may lead to where SKILL.md's does, or into Nix's public store. */
function realPathOf({ dir, file, shared }: Skill, path: string): string | undefined {
  const own = [dir, ...shared];
  // Checked as written too, so that the answer never tells whether a file elsewhere exists.
  if (!isWithin(own, path) || !existsSync(path)) return undefined;
  const [real, original] = [realpathSync(path), realpathSync(file)];
  const installedFrom = /^skill\.md$/i.test(basename(original)) ? [dirname(original)] : [];
  return isWithin([...own, ...installedFrom, process.env.NIX_STORE_DIR || "/nix/store"], real)
    ? real
    : undefined;
}

function isWithin(places: readonly string[], path: string): boolean {
  return places.some(
    (place) => (path + sep).startsWith(place + sep) && !path.includes(`${sep}.`, place.length),
  );
}
