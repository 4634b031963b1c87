import { readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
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

/** The outermost node_modules that holds a folder, if any does. Its packages' dependencies are there too. */
export function outermostModules(dir: string): string[] {
  return /^.*?\/node_modules(?=\/)/.exec(realpathSync(dir))?.slice() ?? [];
}

let installed: string[] | undefined;

/** The folders with the code that a plugin's process runs before the plugin's own. */
export function installation(): string[] {
  if (installed) return installed;
  const packages = new Set([realpathSync(dirname(dirname(CHILD_ENTRY)))]);
  for (const dir of packages) {
    const manifest = join(dir, "package.json");
    const { name, dependencies, peerDependencies } = JSON.parse(readFileSync(manifest, "utf8"));
    const needed = name.startsWith("@vellumai/") ? Object.keys({ ...dependencies, ...peerDependencies }) : [];
    for (const found of needed.flatMap((other) => packageDir(other, manifest) ?? []))
      packages.add(realpathSync(found));
  }
  installed = [...new Set([...packages].map((dir) => outermostModules(dir)[0] ?? dir))];
  return installed;
}

export function apiVersion(): string {
  return JSON.parse(readFileSync(join(installedDir(API_PACKAGE), "package.json"), "utf8")).version;
}
