import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { packageDir } from "./files.js";

export const API_PACKAGE = "@vellumai/plugin-api";

/** The folder of one of the loader's own dependencies. */
export function installedDir(name: string): string {
  const dir = packageDir(name, fileURLToPath(import.meta.url));
  if (!dir) throw new Error(`${name} is not installed beside @vellumai/loader.`);
  return realpathSync(dir);
}

export function apiVersion(): string {
  return JSON.parse(readFileSync(join(installedDir(API_PACKAGE), "package.json"), "utf8")).version;
}
