import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { isOurs, packages, root, writeManifest } from "../workspace.mjs";

/**
 * Copies each built package into `parent`, as it is shipped. There our packages name each other only in
 * `peerDependenciesMeta`, which sends no client to a registry: the scope on the public one is not ours.
 * npm looks even an optional peer up if it has a range.
 */
export function stagePackages(parent) {
  return packages().map(({ dir, folder, manifest: { scripts, devDependencies, ...manifest } }) => {
    const target = join(parent, folder);
    mkdirSync(target, { recursive: true });
    for (const part of manifest.files) cpSync(join(dir, part), join(target, part), { recursive: true });
    cpSync(join(root, "LICENSE"), join(target, "LICENSE"));

    const { dependencies, peerDependencies, peerDependenciesMeta } = manifest;
    const ours = Object.keys({ ...dependencies, ...peerDependencies }).filter(isOurs);
    writeManifest(target, {
      ...manifest,
      dependencies: withoutOurs(dependencies),
      peerDependencies: withoutOurs(peerDependencies),
      peerDependenciesMeta: {
        ...peerDependenciesMeta,
        ...Object.fromEntries(ours.map((name) => [name, { optional: true }])),
      },
    });
    return target;
  });
}

function withoutOurs(ranges = {}) {
  return Object.fromEntries(Object.entries(ranges).filter(([name]) => !isOurs(name)));
}
