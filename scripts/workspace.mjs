import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

/** Entry points that only our own packages import. */
export const PRIVATE_ENTRIES = ["./internal", "./stand-in"];

export function readManifest(dir) {
  return JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
}

export function writeManifest(dir, manifest) {
  writeFileSync(join(dir, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}

export function packageAt(dir) {
  return { dir, folder: basename(dir), manifest: readManifest(dir) };
}

export function packages() {
  const entries = readdirSync(join(root, "packages"), { withFileTypes: true });
  return entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => packageAt(join(root, "packages", name)));
}

export function isOurs(name) {
  return name.startsWith("@vellumai/");
}

/** Runs a program in the checkout unless told where, and throws if it fails. */
export function run(program, args, options) {
  const { status, error, stdout } = spawnSync(program, args, {
    cwd: root,
    stdio: "inherit",
    encoding: "utf8",
    ...options,
  });
  if (status !== 0) throw error ?? new Error(`${program} ${args.join(" ")} failed.\n${stdout ?? ""}`);
  return stdout;
}

/** The pinned pnpm, which needs nothing installed but npm. */
export function pnpm(args, options) {
  return run("npx", ["-y", readManifest(root).packageManager, ...args], options);
}

/** Installs, then builds JavaScript and declarations. */
export function buildAll() {
  pnpm(["install", "--frozen-lockfile", "--ignore-scripts", "--config.confirmModulesPurge=false"]);
  pnpm(["run", "build:all"]);
}

/** Ends a check: with its problems and a failing status, or with a line that says what passed. */
export function conclude(problems, passed) {
  if (problems.length > 0) process.exitCode = 1;
  console.log(problems.length > 0 ? problems.join("\n") : passed);
}
