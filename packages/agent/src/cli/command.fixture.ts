import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, vi } from "vitest";

const bin = fileURLToPath(new URL("../../dist/bin.js", import.meta.url));

export const until = (check) => vi.waitFor(check, { timeout: 45_000, interval: 20 });
export const jsonLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** A home with a project folder and a workspace, in which the built command runs with no outside variables. */
export function sandbox(files = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "vellum-cli-")));
  const path = (name) => join(home, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    const isData = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(path(name), isData ? content : JSON.stringify(content));
  };
  mkdirSync(path("project"));
  for (const [name, content] of Object.entries(files)) write(name, content);
  const running = [];
  onTestFinished(async () => {
    for (const { child } of running) child.kill("SIGKILL");
    await Promise.all(running.map(({ done }) => done));
    rmSync(home, { recursive: true, force: true });
  });

  /** Without `input`, stdin is a pipe that stays open. */
  const start = (args, { cwd = "project", env = {}, input, program = [process.execPath, bin] } = {}) => {
    const child = spawn(program[0], [...program.slice(1), ...args], {
      cwd: path(cwd),
      env: { PATH: process.env.PATH, HOME: home, VELLUM_WORKSPACE_DIR: path("workspace"), ...env },
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    }
    child.stdin.on("error", () => {});
    if (input !== undefined) child.stdin.end(input);
    const done = once(child, "close").then(([status]) => ({ ...output, status }));
    running.push({ child, done });
    return { child, output, done };
  };
  const run = async (args, options?) => {
    const result = await start(args, options).done;
    expect(result.stderr).not.toMatch(/^\s+at .*:\d+/m);
    return result;
  };
  return { path, write, start, run, bin, read: (name) => readFileSync(path(name), "utf8") };
}
