import { type Dirent, readdirSync } from "node:fs";
import { isAbsolute, join, sep } from "node:path";
import { attempt, isInside, MAX_PATH_CHARS, pathsInWord, readings, realPath } from "./paths.js";
import { matchesWildcard } from "./wildcard.js";

/** Past this many entries for one call, nothing more is looked at, and the call asks. */
const MAX_ENTRIES = 20_000;

/** Tells whether an argument leads a program only to files that it may have. */
export class Reach {
  #entriesLeft = MAX_ENTRIES;

  constructor(
    private readonly root: string,
    private readonly isGuarded: (place: string) => boolean,
  ) {}

  /** True if all that a word of a command could name is in the working directory, and holds nothing guarded. */
  isHarmless(word: string): boolean {
    // `~name` is another user's home.
    if (word.length > MAX_PATH_CHARS || /(?:^|[=:])~[^/]/.test(word)) return false;
    const places = pathsInWord(word)
      .flatMap((path) => [path, ...this.#expand(path)])
      .flatMap((path) => readings(path, this.root));
    const isAllowed = (place: string): boolean =>
      place === "/dev/null" || (isInside(this.root, place) && !this.holdsGuarded(place));
    return places.every(isAllowed) && this.#entriesLeft >= 0;
  }

  /** True if something guarded is at that real path or under it, or if there is too much there to tell. */
  holdsGuarded(place: string): boolean {
    if (this.isGuarded(place)) return true;
    for (const folders = [place]; folders.length > 0 && this.#entriesLeft >= 0; ) {
      const folder = folders.shift() as string;
      for (const entry of this.#list(folder)) {
        const path = join(folder, entry.name);
        if (this.isGuarded(path) || (entry.isSymbolicLink() && this.isGuarded(realPath(path)))) return true;
        if (entry.isDirectory()) folders.push(path);
      }
    }
    return this.#entriesLeft < 0;
  }

  /** At least every path that a shell would make of a file name pattern. */
  #expand(pattern: string): string[] {
    if (!/[*?[]/.test(pattern)) return [];
    let paths = [isAbsolute(pattern) ? "" : "."];
    for (const segment of pattern.split("/")) {
      const loose = segment.replace(/\[.*\]|\?/g, "*");
      paths = paths.flatMap((folder) => {
        if (!loose.includes("*")) return [folder + sep + segment];
        const names = [
          "..",
          ...this.#list(realPath(isAbsolute(pattern) ? folder + sep : this.root + sep + folder)).map(
            ({ name }) => name,
          ),
        ];
        const visible = names.filter((name) => segment.startsWith(".") || !name.startsWith("."));
        return visible.filter((name) => matchesWildcard(loose, name)).map((name) => folder + sep + name);
      });
    }
    return paths;
  }

  #list(folder: string): Dirent[] {
    if (this.#entriesLeft < 0) return [];
    const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    this.#entriesLeft -= entries.length;
    return entries;
  }
}
