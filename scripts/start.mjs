// `npm start`: installs and builds whatever is out of date, then runs vellum-agent in this process, so
// that stdin, signals and the exit status are the command's own. It imports nothing that needs installing.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const packages = readdirSync(join(root, "packages"))
  .map((name) => join("packages", name))
  .filter((dir) => existsSync(join(root, dir, "package.json")));
const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

const manifests = ["pnpm-lock.yaml", ...[".", ...packages].map((dir) => join(dir, "package.json"))];
const sources = [
  ...manifests,
  "tsup.base.ts",
  "packages/server/page",
  ...packages.flatMap((dir) => ["src", "tsup.config.ts", "dist/index.js"].map((name) => join(dir, name))),
];

await whenChanged("installed", manifests, [
  "install",
  "--frozen-lockfile",
  "--prod=false",
  "--config.confirmModulesPurge=false",
]);
await whenChanged("built", sources, ["run", "build"]);

// npm runs scripts in the package's folder.
process.chdir(process.env.INIT_CWD ?? ".");
await import(pathToFileURL(join(root, "packages/agent/dist/bin.js")).href);

/** Runs pnpm unless the files are as its last successful run left them. */
async function whenChanged(name, paths, args) {
  const stamp = join(root, "node_modules", `.start-${name}`);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === fingerprint(paths)) return;

  console.error(`pnpm ${args.slice(0, 2).join(" ")}`);
  // Stdin is kept for the command and stdout for its results. Its own process group lets a signal end all of it.
  const child = spawn("npx", ["-y", packageManager, ...args], {
    cwd: root,
    // `npm start -s` would otherwise silence the reason for a failure.
    env: { ...process.env, npm_config_loglevel: undefined },
    stdio: ["ignore", 2, 2],
    detached: true,
  });
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  const stop = (signal) => {
    process.kill(-child.pid, signal);
    process.exit(128 + constants.signals[signal]);
  };
  for (const signal of signals) process.on(signal, stop);
  const [status] = await once(child, "exit");
  for (const signal of signals) process.off(signal, stop);
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, fingerprint(paths));
}

function fingerprint(paths) {
  const hash = createHash("sha256");
  const add = (path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return hash.update(`${path} ${stats?.size} ${stats?.mtimeMs}\n`);
    for (const name of readdirSync(path)) add(join(path, name));
  };
  for (const path of paths) add(join(root, path));
  return hash.digest("hex");
}
