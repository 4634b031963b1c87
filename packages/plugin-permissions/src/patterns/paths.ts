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
    const stats = attempt(() => lstatSync(next, { throwIfNoEntry: false }));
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
  const anchored = patterns.map((pattern) => anchor(pattern, root));
  // A link inside the directory could be made to lead anywhere, so only the owner's links are followed.
  const trusted = anchored.map((one) => (isUnder({ base: root, glob: "" }, one.base) ? one : resolved(one)));
  return readings(path, root).every((real) => trusted.some((pattern) => isUnder(pattern, real)));
}

/** For ask and deny rules: tests whether any reading of a path, in any letter case, is under a pattern. */
export function pathCatcher(patterns: readonly string[], root: string): (path: string) => boolean {
  const caught = widened(patterns, root).map(({ base, glob }) => ({
    base: folded(base),
    glob: folded(glob),
  }));
  const names = patterns.filter(isBareName).map((name) => anchor(`**/${folded(name)}`, sep));
  return (path) =>
    [resolve(root, path), ...readings(path, root)].some((reading) => {
      const outside = isUnder({ base: root, glob: "" }, reading) ? [] : names;
      return [...caught, ...outside].some((pattern) => isUnder(pattern, folded(reading)));
    });
}

/** Absolute globs for what `pathCatcher` catches in the working directory. */
export function absoluteGlobs(patterns: readonly string[], root: string): string[] {
  return widened(patterns, root).map(({ base, glob }) =>
    posix.join(slashed(base).replace(/[!"$()*+?@[\\\]^{|}]/g, "\\$&"), glob),
  );
}

/** As in `.gitignore`, a bare name counts at any depth. A pattern that names a link covers its target. */
function widened(patterns: readonly string[], root: string): Anchored[] {
  return patterns.flatMap((pattern) => {
    const anchored = anchor(pattern, root);
    const atAnyDepth = isBareName(pattern) ? [anchor(`**/${pattern}`, root)] : [];
    const real = resolved(anchored);
    return [anchored, ...(real.base === anchored.base ? [] : [real]), ...atAnyDepth];
  });
}

function isBareName(pattern: string): boolean {
  return /^[^/]+\/?$/.test(pattern) && !/^(~|\.\.?)\/?$/.test(pattern);
}

function anchor(pattern: string, root: string): Anchored {
  const { base, glob } = picomatch.scan(posix.normalize(pattern), { unescape: true });
  return { base: resolve(root, fromHome(base)), glob: glob.replace(/\/$/, "") };
}

function resolved({ base, glob }: Anchored): Anchored {
  return { base: realPath(base), glob };
}

/** Tools differ on whether `..` applies before or after a link, and on whether `~` is special. */
function readings(path: string, root: string): string[] {
  const spellings = [resolve(root, path), resolve(root, fromHome(path))];
  if (path.includes("..")) spellings.push(isAbsolute(path) ? path : root + sep + path);
  return [...new Set(spellings)].map((spelling) => realPath(spelling));
}

/** A pattern that matches a folder covers everything in it. */
function isUnder({ base, glob }: Anchored, path: string): boolean {
  const below = slashed(relative(base, path));
  if (below === ".." || below.startsWith("../") || isAbsolute(below)) return false;
  if (glob === "" || glob === "**") return true;
  return picomatch.isMatch(below, [glob, `${glob}/**`], { dot: true, flags: "s" });
}

function fromHome(path: string): string {
  return path === "~" || path.startsWith("~/") ? homedir() + path.slice(1) : path;
}

function slashed(path: string): string {
  return path.split(sep).join("/");
}

function attempt<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch {
    return null;
  }
}
