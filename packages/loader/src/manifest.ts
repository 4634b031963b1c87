import { join } from "node:path";
import type { Plugin } from "@vellumai/plugin-api";
import { distance } from "fastest-levenshtein";
import { fileLike } from "./files.js";
import { API_PACKAGE, apiVersion } from "./installed.js";
import type { Problems } from "./problems.js";
import { readJson } from "./text.js";

/** What the loader takes from a plugin's package.json. */
export interface Manifest extends Pick<Plugin, "order" | "critical"> {
  name: string;
  exports?: unknown;
  main?: string;
  peerDependencies?: Record<string, string>;
  isolate?: boolean;
  env?: unknown;
  permissions?: unknown;
  maxMemoryMb?: number;
}

/** Less than this, and the compiler would not fit. */
const LEAST_MEMORY_MB = 64;

export function manifestFile(dir: string): string | undefined {
  return fileLike(dir, "package.json");
}

export async function readManifest(dir: string, problems: Problems): Promise<Manifest | undefined> {
  const file = manifestFile(dir);
  if (!file) {
    problems.fail(join(dir, "package.json"), 'It is missing. A plugin needs one, with at least a "name".');
    return undefined;
  }
  const manifest = await problems.attempt(file, () => validated(readJson(file)));

  const range = manifest?.peerDependencies?.[API_PACKAGE];
  if (typeof range === "string" && !range.startsWith("workspace:") && !(await isMet(range))) {
    problems.warn(file, `It asks for ${API_PACKAGE} ${range}, but this is ${apiVersion()}. Loaded anyway.`);
  }
  return manifest;
}

/** Vellum Assistant's own API is 0.x, and the loader supplies what its plugins need. */
async function isMet(range: string): Promise<boolean> {
  const { default: Range } = await import("semver/classes/range.js");
  try {
    return new Range(range, { includePrerelease: true }).intersects(new Range(`0.x || ${apiVersion()}`));
  } catch {
    return false;
  }
}

/** For a plugin that could not be used. A manifest that cannot be read may have said anything. */
export function mayBeCritical(dir: string): boolean {
  try {
    const file = manifestFile(dir);
    const fields = Object.entries(file ? (readJson(file) as object) : {});
    return fields.some(([key, value]) => isLikeCritical(key) && value !== false);
  } catch {
    return true;
  }
}

function isLikeCritical(key: string): boolean {
  return distance(key.toLowerCase().replace(/^is/, ""), "critical") <= 2;
}

function validated(json: unknown): Manifest {
  const { name, order, critical, isolate, maxMemoryMb } = Object(json);
  if (typeof name !== "string" || name === "") throw new Error('It has no "name".');
  if (![undefined, "first", "last"].includes(order)) throw new Error('"order" must be "first" or "last".');
  for (const [key, flag] of Object.entries({ critical, isolate })) {
    if (![undefined, true, false].includes(flag)) throw new Error(`"${key}" must be true or false.`);
  }
  const typo = Object.keys(json as object).find((key) => key !== "critical" && isLikeCritical(key));
  if (typo) throw new Error(`"${typo}" is not a setting. Did you mean "critical"?`);
  checkMemory(maxMemoryMb);
  return json as Manifest;
}

export function checkMemory(megabytes: number = LEAST_MEMORY_MB): void {
  if (!Number.isInteger(megabytes) || megabytes < LEAST_MEMORY_MB) {
    throw new Error(`"maxMemoryMb" must be a whole number, at least ${LEAST_MEMORY_MB}.`);
  }
}
