import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { packageDir } from "./files.js";

export const API_PACKAGE = "@vellumai/plugin-api";

/** The program that a plugin's process runs. The path holds from src/ and from dist/. */
export const CHILD_ENTRY: string = fileURLToPath(new URL("../dist/child.js", import.meta.url));

/** The folder of one of the loader's own dependencies. */
export function installedDir(name: string): string {
  const dir = packageDir(name, fileURLToPath(import.meta.url));
  if (!dir) throw new Error(`${name} is not installed beside @vellumai/loader.`);
  return realpathSync(dir);
}

export function apiVersion(): string {
  return JSON.parse(readFileSync(join(installedDir(API_PACKAGE), "package.json"), "utf8")).version;
}
