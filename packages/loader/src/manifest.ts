import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "@vellumai/plugin-api";
import { API_PACKAGE, apiVersion } from "./installed.js";
import type { Problems } from "./problems.js";
import { readJson, readText } from "./text.js";

/** What the loader takes from a plugin's package.json. */
export interface Manifest extends Pick<Plugin, "order" | "critical"> {
  name: string;
  version?: string;
  exports?: unknown;
  main?: string;
  peerDependencies?: Record<string, string>;
}

export async function readManifest(dir: string, problems: Problems): Promise<Manifest | undefined> {
  const file = join(dir, "package.json");
  const manifest = await problems.attempt(file, () => {
    if (!existsSync(file)) throw new Error('It is missing. A plugin needs one, with at least a "name".');
    return validated(readJson(file));
  });

  const range = manifest?.peerDependencies?.[API_PACKAGE];
  if (typeof range === "string" && !range.startsWith("workspace:")) {
    const { default: satisfies } = await import("semver/functions/satisfies.js");
    if (!satisfies(apiVersion(), range, { includePrerelease: true })) {
      problems.warn(file, `It asks for ${API_PACKAGE} ${range}, but this is ${apiVersion()}. Loaded anyway.`);
    }
  }
  return manifest;
}

/** For a manifest that could not be used: a typo in it must not switch off a critical plugin. */
export function mayBeCritical(dir: string): boolean {
  const file = join(dir, "package.json");
  return existsSync(file) && /critical["']?\s*:(?!\s*false)/.test(readText(file));
}

function validated(json: unknown): Manifest {
  const { name, order, critical } = Object(json);
  if (typeof name !== "string" || name === "") throw new Error('It has no "name".');
  if (![undefined, "first", "last"].includes(order)) throw new Error('"order" must be "first" or "last".');
  if (![undefined, true, false].includes(critical)) throw new Error('"critical" must be true or false.');
  return json as Manifest;
}
