import { execFile } from "node:child_process";
import { existsSync, lstatSync, statSync } from "node:fs";
import { cp, mkdir, readdir } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { promisify } from "node:util";
import type { Command } from "@vellumai/plugin-api";
import { extract } from "tar";
import { UsageError } from "../status.js";

const PACKAGE = /^((?:@[\w.-]+\/)?\w[\w.-]*)(?:@[\w.^~<>=*| +-]+)?$/;
const TARBALL_URL = /^https?:\/\/.*\.(tgz|tar\.gz)(\?|$)/;
const GIT_URL = /^(?:git\+)?((?:(?:https?|ssh|git|file):\/\/|git@)[^#]+)(?:#(\w[\w./-]*))?$/;
const NOT_COPIED = [".git", "node_modules", "data"];

/**
 * Puts a plugin's files in `dir`, and gives where they came from, without a version or a password. npm is never
 * given a folder or a git URL, since some versions run its `prepare` script whatever they are told.
 */
export async function download(
  source: string,
  dir: string,
  scratch: string,
  signal: AbortSignal,
): Promise<string> {
  const run = (command: string, ...args: string[]): Promise<string> =>
    runProgram({ command, args, cwd: scratch, env: process.env }, signal);
  const [name, git] = [PACKAGE.exec(source)?.[1], GIT_URL.exec(source)];
  if (existsSync(source)) {
    await (statSync(source).isDirectory() ? copy : unpack)(resolve(source), dir);
    return resolve(source);
  }
  if ((name && !/\.(tgz|tar|tar\.gz)$/.test(source)) || TARBALL_URL.test(source)) {
    await run("npm", "pack", "--ignore-scripts", "--loglevel=error", `--pack-destination=${scratch}`, source);
    await unpack(join(scratch, (await readdir(scratch)).find((file) => file.endsWith(".tgz")) ?? ""), dir);
  } else if (git) {
    await run("git", "init", "--quiet", "clone");
    await run("git", "-C", "clone", "fetch", "--quiet", "--depth=1", "--", git[1] ?? "", git[2] ?? "HEAD");
    await run("git", "-C", "clone", "checkout", "--quiet", "FETCH_HEAD");
    await copy(join(scratch, "clone"), dir);
  } else {
    throw new UsageError(`${source} is no folder, tarball, git URL or package name.`);
  }
  return name ?? source.replace(/[?#].*/, "").replace(/\/\/[^/]*@/, "//");
}

/** Gives what the program prints, and throws with its own words if it fails. */
export async function runProgram({ command, args, cwd, env }: Command, signal: AbortSignal): Promise<string> {
  try {
    return (await promisify(execFile)(command, args, { cwd, env, signal, maxBuffer: 2 ** 24 })).stdout;
  } catch (cause) {
    const { code, stderr, message } = cause as NodeJS.ErrnoException & { stderr?: string };
    throw new Error(code === "ENOENT" ? `Install ${command} first.` : stderr?.trim() || message, { cause });
  }
}

function copy(from: string, to: string): Promise<void> {
  const filter = (path: string): boolean => {
    const name = relative(from, path);
    if (NOT_COPIED.includes(name)) return false;
    const stats = lstatSync(path);
    if (name === "" || stats.isFile() || stats.isDirectory()) return true;
    throw new UsageError(`${name} is a link or a special file, and a plugin that is added may hold none.`);
  };
  return cp(from, to, { recursive: true, dereference: true, filter });
}

/** Links are left out, as npm leaves them out. */
async function unpack(file: string, cwd: string): Promise<void> {
  await mkdir(cwd, { recursive: true });
  const filter = (_: string, entry: object): boolean => "type" in entry && entry.type === "File";
  await extract({ file, cwd, filter, strip: 1, strict: true, preserveOwner: false }).catch((cause: Error) => {
    throw new UsageError(`${file} is not a package's tarball: ${cause.message}`, { cause });
  });
}
