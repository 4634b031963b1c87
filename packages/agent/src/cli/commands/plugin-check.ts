import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type LoadOneOptions, type LoadProblem, loadPlugin, permissionsOf } from "@vellumai/loader";
import type { Plugin } from "@vellumai/plugin-api";
import type { ConformanceReport, PluginCheck } from "@vellumai/testing";
import picomatch from "picomatch";
import { readJson } from "../checked-json.js";
import type { Standalone } from "../invocation.js";
import { Status } from "../status.js";
import { print, printJson } from "../terminal/output.js";
import { extrasOf } from "../workspace/plugin-extras.js";

interface Verdict extends PluginCheck {
  readonly warnings?: string[];
}

const EVENT_LOOP = "event loop";
const PARTS = /^(hooks|tools|skills|\.?mcp\.json|config\.schema\.\w+)$/;

export async function check(
  { flags, lifetime }: Standalone<{ strict?: boolean; trust?: boolean; sample?: string[] }>,
  dir: string,
): Promise<number> {
  const workspaceDir = await mkdtemp(join(tmpdir(), "vellum-check-"));
  lifetime.defer(() => rm(workspaceDir, { recursive: true, force: true }));
  // A manifest that cannot be read is the loader's to report.
  const { asked: grant, isDeclared } = await permissionsOf(dir).catch(() => ({
    asked: {},
    isDeclared: true,
  }));
  const options = { workspaceDir, ...(isDeclared && !flags.trust && { sandbox: true, grant }) };
  const verdicts = await lifetime.unlessStopped(judge(dir, options, flags.sample));

  let status: number = Status.ok;
  for (const { name, problems, warnings = [] } of verdicts) {
    const ok = problems.length === 0 && !(flags.strict && warnings.length > 0);
    if (!ok) status = Status.failed;
    const lines = [`${ok ? "✓" : "✗"} ${name}`, ...problems, ...warnings.map((text) => `warning: ${text}`)];
    if (flags.json) printJson({ name, ok, problems, warnings });
    else print(lines.join("\n    "), !ok ? "red" : warnings.length > 0 ? "yellow" : "green");
  }
  return status;
}

async function judge(dir: string, options: LoadOneOptions, samples?: string[]): Promise<Verdict[]> {
  const { checkPlugin } = await import("@vellumai/testing");
  const { plugin, problems } = await loadPlugin(dir, options);
  if (plugin) problems.push(...(await extrasOf(plugin.name, plugin.origin.path)).problems);
  const lines = (wanted: LoadProblem["severity"]): string[] =>
    problems.filter(({ severity }) => severity === wanted).map(({ file, message }) => `${file}: ${message}`);
  const loading = {
    name: "loading",
    problems: lines("error"),
    warnings: [...lines("warning"), ...(await unpacked(dir))],
  };
  if (!plugin?.hooks) return [loading];

  const reportOf = async (isolate?: false): Promise<ConformanceReport> => {
    const fresh = async (): Promise<Plugin> =>
      (await loadPlugin(dir, { ...options, isolate })).plugin as Plugin;
    return checkPlugin(fresh, { samples });
  };
  const { checks, warnings } = await reportOf();
  loading.warnings.push(...warnings);
  const apart = checks.filter(({ name }) => name !== EVENT_LOOP);
  // Blocking and late errors show only in this process, where a plugin that is sandboxed, loops or exits must not run.
  const isFatal = (problem: string): boolean =>
    /plugin's process|passed its deadline|failed to start/.test(problem);
  if (plugin.origin.confinement || apart.some(({ problems }) => problems.some(isFatal)))
    return [loading, ...apart];
  const { checks: here } = await reportOf(false);
  const merged = apart.map(({ name, problems }) => {
    const late = name === "stray errors" ? (here.find((other) => other.name === name)?.problems ?? []) : [];
    return { name, problems: [...new Set([...problems, ...late])] };
  });
  return [loading, ...merged, ...here.filter(({ name }) => name === EVENT_LOOP)];
}

/** The parts that a `files` list leaves out, so that the published plugin would differ from its folder. */
async function unpacked(dir: string): Promise<string[]> {
  const manifest = join(dir, "package.json");
  const { files } = Object(await readJson(manifest).catch(() => null));
  if (!Array.isArray(files)) return [];
  const tops = files.flatMap((entry) => /^(?:\.?\/)?([^!/][^/]*)/.exec(entry)?.[1] ?? []);
  const isPacked = picomatch(tops, { dot: true });
  return (await readdir(dir))
    .filter((name) => PARTS.test(name) && !isPacked(name))
    .map((name) => `${manifest}: Its "files" leaves out ${name}, so the published plugin would lack it.`);
}
