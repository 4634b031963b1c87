import { basename, isAbsolute, posix } from "node:path";
import picomatch from "picomatch";
import { Refusal } from "../refusal.js";
import type { Job } from "../tools/definitions.js";
import { locateExisting, type Place, requireFile } from "./confine.js";
import { Matcher } from "./matcher.js";
import { type Entry, walk } from "./walk.js";

const MAX_NOTES = 20;

/** The input that `list_files` and `search_files` share. */
export interface Selection {
  path?: string;
  glob?: string;
  exclude?: readonly string[];
  depth?: number;
  include_ignored?: boolean;
  offset?: number;
  limit?: number;
}

export interface Survey extends Pick<Place, "root" | "isExcluded"> {
  readonly matcher: Matcher;
  /** Aborts at the time limit and on cancellation. */
  readonly signal: AbortSignal;
  /** How many more results are of use. */
  readonly wanted: () => number;
  /** Adds a remark to the answer, once. */
  readonly note: (text: string) => void;
}

/** Turns entries into lines of the answer. */
export type Examiner = (
  entries: readonly Entry[],
  survey: Survey,
) => AsyncIterable<string> | Iterable<string>;

/** Walks the selected entries until a page of results is full or time is up, and words the answer. */
export async function survey(input: Selection, job: Job, examine: Examiner): Promise<string> {
  const selection = { ...input, exclude: [...(input.exclude ?? []), ...excludedByGates(job)] };
  const { offset = 0, limit = 200 } = selection;
  const place = await locateExisting(job, selection.path ?? ".");
  if (!place.stats.isDirectory()) requireFile(place.name, place.stats);

  const { searchTimeoutMs } = job.settings;
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), searchTimeoutMs);
  const signal = AbortSignal.any([job.signal, deadline.signal]);
  const [found, notes] = [[] as string[], new Set<string>()];
  const state: Survey = {
    root: place.root,
    isExcluded: place.isExcluded,
    matcher: new Matcher(signal),
    signal,
    wanted: () => offset + limit + 1 - found.length,
    note: (text) => notes.add(notes.size < MAX_NOTES ? `[${text}]` : "[More remarks were left out.]"),
  };
  try {
    for await (const entries of select(place, selection, state)) {
      for await (const line of examine(entries, state)) found.push(line);
      if (state.wanted() <= 0) break;
    }
  } catch (error) {
    if (!deadline.signal.aborted) throw error;
    const stopped = `Stopped after ${searchTimeoutMs} ms, unfinished. Use a simpler pattern or a narrower path.`;
    if (found.length <= offset) throw new Refusal(stopped);
    notes.add(`[${stopped}]`);
  } finally {
    clearTimeout(timer);
    await state.matcher.close();
  }

  if (state.wanted() <= 0) notes.add(`[There is more. For the next page, set offset to ${offset + limit}.]`);
  const page = found.slice(offset, offset + limit);
  if (page.length > 0) return [...notes, ...page].join("\n");
  const hint = selection.include_ignored ? "" : " Ignored files count only if include_ignored is set.";
  const left = selection.exclude?.length
    ? " Excluded files, and those that need approval, were left out."
    : "";
  return [...notes, `Nothing found.${hint}${left}`].join("\n");
}

/** A path on one line, whatever characters it has. */
export function printable(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}

async function* select(place: Place, selection: Selection, state: Survey): AsyncGenerator<readonly Entry[]> {
  const { glob, exclude = [], depth = Number.POSITIVE_INFINITY, include_ignored = false } = selection;
  if (glob && (isAbsolute(glob) || glob.split("/").includes(".."))) {
    throw new Refusal("A glob cannot start with / or contain `..`. Name the folder in path instead.");
  }
  const isFolder = place.stats?.isDirectory();
  const included = glob ? anyOf([atAnyDepth(glob)], false) : null;
  const inFolder = (path: string): string =>
    isFolder ? path.slice(place.name === "." ? 0 : place.name.length + 1) : basename(path);
  const filters = [
    { regex: included, keep: true, subject: inFolder },
    ...globTests(exclude, place.root).map((test) => ({ ...test, keep: false })),
  ];

  const batches = isFolder
    ? walk(place, { depth, includeIgnored: include_ignored, signal: state.signal })
    : [[{ path: place.name, kind: "file", skipped: null } as const]];
  for await (const batch of batches) {
    let entries: readonly Entry[] = batch;
    if (batch.some((entry) => entry.skipped === "unreadable")) state.note("Some folders could not be read.");
    for (const { regex, keep, subject } of filters) {
      if (!regex) continue;
      const subjects = entries.map((entry) => subject(entry.path).normalize());
      const matches = await state.matcher.test(regex, subjects);
      entries = entries.filter((_, index) => matches[index] === keep);
    }
    yield entries.filter((entry) => entry.skipped !== "unreadable");
  }
}

/** The globs of files that a gate keeps from this call. */
export function excludedByGates({ gateData }: Job): string[] {
  return gateData.flatMap(({ exclude }) => (exclude as string[] | undefined) ?? []);
}

/** A path from the root is under one of the globs if either `regex` fits its `subject`. */
export function globTests(
  globs: readonly string[],
  root: string,
): { regex: RegExp | null; subject: (path: string) => string }[] {
  const all = globs
    .filter(Boolean)
    .map(atAnyDepth)
    .flatMap((one) => [one, `${one}/**`]);
  const relative = all.filter((one) => !isAbsolute(one));
  return [
    { regex: anyOf(relative, true), subject: (path) => path },
    { regex: anyOf(all.filter(isAbsolute), true), subject: (path) => posix.join(root, path) },
  ];
}

/** As in `.gitignore`, a glob with no folder in it counts in every folder. */
function atAnyDepth(glob: string): string {
  const trimmed = glob.replace(/(?<=.)\/$/, "");
  return trimmed.includes("/") ? trimmed : `**/${trimmed}`;
}

function anyOf(globs: readonly string[], ignoreCase: boolean): RegExp | null {
  if (globs.length === 0) return null;
  // Brackets are also ordinary characters of a name, as in `app/(admin)/[id]`.
  const readings = new Set(globs.flatMap((glob) => [glob, glob.replace(/(?<!\\)[()[\]|]/g, "\\$&")]));
  const sources = [...readings].map((glob) => picomatch.makeRe(glob.normalize(), { dot: true }).source);
  return new RegExp(sources.join("|"), ignoreCase ? "is" : "s");
}
