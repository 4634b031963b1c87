// `npm run bench [-- [NAME] ARGUMENTS]`: builds, installs the peers if need be, and runs bench/NAME.mjs.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const args = process.argv.slice(2);
const name = args[0] && !args[0].startsWith("-") ? args.shift() : "stack";
const { dependencies } = JSON.parse(readFileSync(here("package.json"), "utf8"));
const quietly = { stdio: ["ignore", 2, 2] };

if (!existsSync(here(`${name}.mjs`))) {
  console.error(`There is no benchmark "${name}". docs/performance.md lists them.`);
  process.exit(2);
}
execFileSync(process.execPath, [here("../scripts/start.mjs"), "--version"], quietly);
if (
  ["capacity", "stack"].includes(name) &&
  !Object.keys(dependencies).every((peer) => existsSync(here(`node_modules/${peer}`)))
) {
  // Two peers disagree about an optional dependency that neither uses here.
  const flags = ["--legacy-peer-deps", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", "--prefix", here("."), ...flags], quietly);
}
execFileSync(process.execPath, ["--expose-gc", here(`${name}.mjs`), ...args], {
  stdio: "inherit",
  cwd: process.env.INIT_CWD,
});
