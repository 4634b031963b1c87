import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";

/** A checkout with the real script, a stand-in for npx and a command that reports what it was given. */
function checkout() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "start-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (name, text) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text, { mode: 0o755 });
  };
  write("package.json", readFileSync(new URL("../package.json", import.meta.url)));
  write("scripts/start.mjs", readFileSync(new URL("./start.mjs", import.meta.url)));
  write("bin/npx", '#!/bin/sh\ncat; mkdir -p node_modules; echo "npx $3"; test ! -e broken');
  write("packages/agent/package.json", "{}");
  write(
    "packages/agent/dist/bin.js",
    'console.log(process.argv[2], process.cwd(), require("fs").readFileSync(0, "utf8")); process.exit(3);',
  );
  const env = { PATH: `${root}/bin:${process.env.PATH}`, INIT_CWD: join(root, "bin") };
  const start = () => {
    const options = { cwd: root, env, input: "typed", encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(process.execPath, ["scripts/start.mjs", "run"], options);
    return { status, stdout, steps: stderr.match(/(?<=^npx ).*/gm) ?? [] };
  };
  return { root, write, start };
}

it("prepares only what changed, and leaves stdin, stdout, the directory and the status to the command", () => {
  const { root, write, start } = checkout();
  expect(start()).toEqual({ status: 3, stdout: `run ${root}/bin typed\n`, steps: ["install", "run"] });
  expect(start().steps).toEqual([]);
  write("packages/agent/src/cli/new.ts", "");
  expect(start().steps).toEqual(["run"]);
});

it("stops at a failed step, and tries it again the next time", () => {
  const { root, write, start } = checkout();
  write("broken", "");
  expect(start()).toEqual({ status: 1, stdout: "", steps: ["install"] });
  rmSync(join(root, "broken"));
  expect(start().steps).toEqual(["install", "run"]);
});
