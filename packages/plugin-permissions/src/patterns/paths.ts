import { lstatSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, parse, posix, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { folded } from "./wildcard.js";

const MAX_LINKS = 40;
export const MAX_PATH_CHARS = 4096;

/** A pattern as a literal folder and a glob below it, which is empty if the pattern names one place. */
interface Anchored {
  readonly base: string;
  readonly glob: string;
}

/** Where an absolute path really leads, whether or not it exists yet. */
export function realPath(path: string, budget = { links: MAX_LINKS }): string {
  let current = parse(path).root;
  const segments = path.slice(current.length).split(sep);
  for (const [index, segment] of segments.entries()) {
    const next = join(current, segment);
    // Without `bigint`, a look at a pipe or socket stops Node from resolving the links in modules' paths.
    const stats = attempt(() => lstatSync(next, { throwIfNoEntry: false, bigint: true }));
    if (!stats && !segments.includes("..", index)) {
      return resolve([next, ...segments.slice(index + 1)].join(sep));
    }
    const target = stats?.isSymbolicLink() && budget.links-- > 0 && attempt(() => readlinkSync(next));
    current = target ? realPath(isAbsolute(target) ? target : current + sep + target, budget) : next;
  }
  return current;
}

/** For allow rules: true only if the path is under a pattern however a tool reads it, in the same case. */
export function coversPath(patterns: readonly string[], path: string, root: string): boolean {
  if (path.length > MAX_PATH_CHARS) return false;
  const anchored = patterns.flatMap(spellings).map((pattern) => anchor(pattern, root));
  // A link inside the directory could be made to lead anywhere, so only the owner's links are followed.
  const trusted = anchored.map((one) => under(isInside(root, one.base) ? one : resolved(one), composed));
  return readings(path, root).every((real) => trusted.some((covers) => covers(real)));
}

/** For ask and deny rules: tests whether any reading of a path, in any letter case, is under a pattern. */
export function pathCatcher(patterns: readonly string[], root: string): (path: string) => boolean {
  const isCaught = placeCatcher(patterns, root);
  return (path) => [resolve(root, path), ...readings(path, root)].some(isCaught);
}

/** The same for an absolute path as it stands. It reads nothing from disk, so it can judge a whole folder. */
export function placeCatcher(patterns: readonly string[], root: string): (place: string) => boolean {
  const caught = widened(patterns, root).map((one) => under(one, folded));
  const names = patterns.filter(isBareName).flatMap(spellings);
  const elsewhere = names.map((name) => under(anchor(`**/${name}`, sep), folded));
  return (place) =>
    caught.some((test) => test(place)) || (!isInside(root, place) && elsewhere.some((test) => test(place)));
}

/** What a word of a command may name: itself, or the end of `--file=x`, `-fx`, `HEAD:x` or `@x`. */
export function pathsInWord(word: string): string[] {
  const afterOptions = /^-\w/.test(word) ? [word.slice(2), word.replace(/^-\w+/, "")] : [];
  const pieces = /^(?!file:)\w+:\/\//i.test(word) ? [] : word.split(/[=:@,]/);
  return [...new Set([word, word.slice(word.indexOf("=") + 1), ...afterOptions, ...pieces])].filter(Boolean);
}

export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Absolute globs for what `pathCatcher` catches in the working directory. */
export function absoluteGlobs(patterns: readonly string[], root: string): string[] {
  return widened(patterns, root).map(({ base, glob }) =>
    posix.join(slashed(base).replace(/[!"$()*+?@[\\\]^{|}]/g, "\\$&"), glob),
  );
}

/**
 * As in `.gitignore`, a bare name counts at any depth, and a leading slash may mean the working directory.
 * A pattern that names a link covers its target.
 */
function widened(patterns: readonly string[], root: string): Anchored[] {
  const meant = patterns.flatMap((pattern) => [pattern, pattern.trim().replaceAll("\\", "/")]);
  const placed = meant.flatMap((one) => [one, isBareName(one) ? `**/${one}` : one.replace(/^\//, "./")]);
  return [...new Set(placed.flatMap(spellings))].flatMap((pattern) => {
    const anchored = anchor(pattern, root);
    const real = resolved(anchored);
    return real.base === anchored.base ? [anchored] : [anchored, real];
  });
}

/** A pattern as a glob, and as the path that it spells: `app/(admin)` and `[id]` are also real names. */
function spellings(pattern: string): string[] {
  const escaping = (special: RegExp): string => pattern.replace(special, "\\$&");
  const hasChoice = /[?*+@!]\(|\|/.test(pattern);
  const glob = hasChoice ? pattern : escaping(/(?<!\\)[()]/g);
  return [...new Set([glob, escaping(/(?<!\\)[()[\]|]/g), escaping(/(?<!\\)[()[\]{}!+@|?]/g)])];
}

function isBareName(pattern: string): boolean {
  return /^[^/]+\/?$/.test(pattern) && !/^(~|\.\.?)\/?$/.test(pattern);
}

function anchor(pattern: string, root: string): Anchored {
  const { base, glob } = picomatch.scan(posix.normalize(pattern));
  return { base: resolve(root, fromHome(base.replace(/\\(.)/g, "$1"))), glob: glob.replace(/\/$/, "") };
}

function resolved({ base, glob }: Anchored): Anchored {
  return { base: realPath(base), glob };
}

/** Tools differ on whether `..` applies before or after a link, and on whether `~` is special. */
export function readings(path: string, root: string): string[] {
  const places = [resolve(root, path), resolve(root, fromHome(path))];
  if (path.includes("..")) places.push(isAbsolute(path) ? path : root + sep + path);
  return [...new Set(places)].map((place) => realPath(place));
}

/** A pattern that matches a folder covers everything in it. Both sides are compared in the given form. */
function under({ base, glob }: Anchored, form: (text: string) => string): (path: string) => boolean {
  const [folder, pattern] = [form(base), form(glob)];
  const isAll = glob === "" || glob === "**";
  const matches = isAll ? () => true : picomatch([pattern, `${pattern}/**`], { dot: true, flags: "s" });
  return (path) => isInside(folder, form(path)) && matches(slashed(relative(folder, form(path))));
}

function composed(text: string): string {
  return text.normalize();
}

export function fromHome(path: string): string {
  return path === "~" || path.startsWith("~/") ? homedir() + path.slice(1) : path;
}

export function slashed(path: string): string {
  return path.split(sep).join("/");
}

export function attempt<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch {
    return null;
  }
}
