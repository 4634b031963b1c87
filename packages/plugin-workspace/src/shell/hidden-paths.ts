import { lstat, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import picomatch from "picomatch";
import { attachmentsOf } from "../attachment-records.js";
import { ATTACHMENTS, excludedPaths, isWithin, type Place } from "../files/confine.js";
import { READ_FLAGS } from "../files/encoding.js";
import { excludedByGates, globTests } from "../files/survey.js";
import { walk } from "../files/walk.js";
import type { Job } from "../tools/definitions.js";

/** Too large to search before each command, and full of harmless files that are named like keys. */
const UNSEARCHED = /\/(node_modules|site-packages|\.git\/objects)$/;
const SECRET_SETTING = /:\/\/[^/\s]*@|extraheader|password|token/i;

/** What a sandboxed command must not reach, in the working directory or in the other folders that it is granted. */
export async function hiddenPaths(
  place: Place,
  granted: readonly string[],
  job: Job,
): Promise<{ hide: string[]; read: string[] }> {
  const { root } = place;
  // Only what exists can be hidden, and SQLite would apply a journal that a command had made.
  for (const file of await job.host.storeFiles()) {
    if (file.endsWith("-journal") && [root, ...granted].some((folder) => isWithin(folder, file))) {
      await writeFile(file, "", { flag: "wx", mode: 0o600 }).catch(() => {});
    }
  }
  const globs = excludedByGates(job);
  const anchored = globs
    .map((glob) => picomatch.scan(glob, { unescape: true }))
    .filter(({ base }) => base.startsWith("/"));
  const isSearched = (folder: string): boolean =>
    anchored.some(({ base, isGlob }) => isGlob && (isWithin(base, folder) || isWithin(folder, base)));
  const folders = globs.length > 0 ? [root, ...granted.filter(isSearched)] : [];
  const found = await Promise.all(folders.map((folder) => matchesIn({ ...place, root: folder }, globs, job)));
  const named = anchored.flatMap(({ base, isGlob }) => (isGlob ? [] : base));
  return {
    hide: [...excludedPaths(root, job.exclude), join(root, ATTACHMENTS), ...named, ...found.flat()],
    read: await attachmentsOf(job.host, job.scope),
  };
}

async function matchesIn(place: Place, globs: readonly string[], { signal }: Job): Promise<string[]> {
  const tests = globTests(globs, place.root);
  const found: string[] = [];
  const isExcluded = (absolute: string): boolean => {
    const path = absolute.slice(place.root.length + 1);
    const isMatch = tests.some(({ regex, subject }) => regex?.test(subject(path).normalize()));
    if (isMatch) found.push(absolute);
    return isMatch || UNSEARCHED.test(absolute);
  };
  const everything = { depth: Number.POSITIVE_INFINITY, includeIgnored: true, signal };
  for await (const entries of walk({ ...place, isExcluded }, everything)) {
    // A command could close a folder to this search, and open it again in the next.
    for (const { path, skipped } of entries) if (skipped === "unreadable") found.push(join(place.root, path));
  }
  const areHarmless = await Promise.all(found.map(isHarmlessGitConfig));
  return found.filter((_, index) => !areHarmless[index]);
}

/** Git cannot run without its settings, so they are hidden only if they hold a secret. */
async function isHarmlessGitConfig(path: string): Promise<boolean> {
  if (basename(path) !== "config" || !path.includes("/.git/")) return false;
  const stats = await lstat(path);
  return (
    stats.isFile() &&
    stats.size < 1e6 &&
    !SECRET_SETTING.test(await readFile(path, { encoding: "utf8", flag: READ_FLAGS }))
  );
}
