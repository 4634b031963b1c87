import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { isOurs, packages, root, writeManifest } from "../workspace.mjs";

/**
 * Copies each built package into `parent`, as it is shipped. Our packages name each other as optional peers
 * there, which no client fetches: the scope on the public registry is not ours.
 */
export function stagePackages(parent) {
  const all = packages();
  const versions = new Map(all.map(({ manifest }) => [manifest.name, `^${manifest.version}`]));
  return all.map(({ dir, folder, manifest: { scripts, devDependencies, ...manifest } }) => {
    const target = join(parent, folder);
    mkdirSync(target, { recursive: true });
    for (const part of manifest.files) cpSync(join(dir, part), join(target, part), { recursive: true });
    cpSync(join(root, "LICENSE"), join(target, "LICENSE"));

    const { dependencies = {}, peerDependencies, peerDependenciesMeta } = manifest;
    const ours = Object.keys({ ...dependencies, ...peerDependencies }).filter(isOurs);
    const each = (valueFor) => Object.fromEntries(ours.map((name) => [name, valueFor(name)]));
    writeManifest(target, {
      ...manifest,
      dependencies: Object.fromEntries(Object.entries(dependencies).filter(([name]) => !isOurs(name))),
      peerDependencies: { ...peerDependencies, ...each((name) => versions.get(name)) },
      peerDependenciesMeta: { ...peerDependenciesMeta, ...each(() => ({ optional: true })) },
    });
    return target;
  });
}
