// A package inside a workspace cannot be installed by git URL, so the root doubles as one that holds them all.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { isOurs, PRIVATE_ENTRIES, packages, root } from "../workspace.mjs";
import { stagePackages } from "./stage.mjs";

/** Under this folder the packages find each other as usual, with no file rewritten. */
const NESTED = "dist/node_modules/@vellumai";

/** Fills dist/ from the built packages. */
export function buildUmbrella() {
  rmSync(join(root, "dist"), { recursive: true, force: true });
  stagePackages(join(root, NESTED));
  writeEntryPoints(join(root, "dist"));
}

/** One module for each package, which exports all that the package does. */
export function writeEntryPoints(dist) {
  const entries = packages().flatMap(({ folder, manifest }) =>
    Object.keys(manifest.exports)
      .filter((subpath) => !PRIVATE_ENTRIES.includes(subpath))
      .map((subpath) => posix.join(folder, subpath)),
  );
  for (const entry of entries) {
    const file = join(dist, entry);
    const hasDefault = /^plugin-(?!api)[\w-]+$/.test(entry);
    const names = hasDefault ? ["*", "{ default }"] : ["*"];
    const code = names.map((name) => `export ${name} from "@vellumai/${entry}";\n`).join("");
    mkdirSync(dirname(file), { recursive: true });
    for (const extension of [".js", ".d.ts"]) writeFileSync(file + extension, code);
  }
}

/** The fields of the root manifest that follow from the packages'. npm reads them before `prepare` runs. */
export function umbrellaFields() {
  const manifests = packages().map(({ manifest }) => manifest);
  const agent = manifests.find(({ name }) => name === "@vellumai/agent");
  const needed = manifests.flatMap(({ dependencies = {}, peerDependencies = {}, peerDependenciesMeta }) => [
    ...Object.entries(dependencies),
    ...Object.entries(peerDependencies).filter(([name]) => !peerDependenciesMeta?.[name]?.optional),
  ]);

  const dependencies = {};
  for (const [name, range] of needed.filter(([name]) => !isOurs(name)).sort()) {
    dependencies[name] ??= range;
    if (dependencies[name] !== range) {
      throw new Error(`Packages ask for ${name} ${dependencies[name]} and ${range}. Use one range.`);
    }
  }
  const bin = Object.entries(agent.bin).map(([name, file]) => [name, posix.join(NESTED, "agent", file)]);
  return { version: agent.version, bin: Object.fromEntries(bin), dependencies };
}
