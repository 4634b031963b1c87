// node scripts/umbrella.mjs prepare | check | update
import { isDeepStrictEqual } from "node:util";
import { buildUmbrella, umbrellaFields } from "./install/umbrella.mjs";
import { buildAll, conclude, pnpm, readManifest, root, writeManifest } from "./workspace.mjs";

const commands = {
  /** npm runs this to install from git. pnpm runs it on each install of the workspace, which needs none of it. */
  prepare() {
    if (/pnpm/.test(process.env.npm_execpath ?? "")) return;
    buildAll();
    buildUmbrella();
  },
  check() {
    const manifest = readManifest(root);
    const problems = Object.entries(umbrellaFields())
      .filter(([field, value]) => !isDeepStrictEqual(manifest[field], value))
      .map(
        ([field]) => `"${field}" in the root package.json is out of date. Run \`npm run umbrella:update\`.`,
      );
    conclude(problems, "The root package.json covers every package.");
  },
  update() {
    const { devDependencies, ...manifest } = readManifest(root);
    const fields = umbrellaFields();
    const onlyForDevelopment = Object.entries(devDependencies).filter(([name]) => !fields.dependencies[name]);
    writeManifest(root, { ...manifest, ...fields, devDependencies: Object.fromEntries(onlyForDevelopment) });
    pnpm(["install", "--no-frozen-lockfile"]);
  },
};
commands[process.argv[2]]();
