import { existsSync } from "node:fs";
import { dirname, join, parse, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin } from "@vellumai/plugin-api";
import { AgentError } from "@vellumai/runtime";
import type { ProcessOptions } from "./isolation/process-options.js";
import { describeError } from "./problems.js";

export interface IsolateOptions extends ProcessOptions {
  /** Given to the default export if that is a function, and to `init`. It is copied, so it must be data. */
  readonly config?: unknown;
}

/**
 * Runs a module's plugin in a process of its own. The module's default export is a plugin, or a function
 * that makes one. Rejects with `invalid_plugin` if it does not load, or cannot run apart.
 */
export async function isolate(url: string | URL, options: IsolateOptions = {}): Promise<Plugin> {
  const [{ checkMemory }, { Isolated }] = await Promise.all([
    import("./manifest.js"),
    import("./isolation/isolated.js"),
  ]);
  const { config, ...processOptions } = options;
  let isolated: InstanceType<typeof Isolated> | undefined;
  try {
    checkMemory(options.maxMemoryMb);
    const entry = String(url).startsWith("file:") ? fileURLToPath(url) : resolve(String(url));
    if (!existsSync(entry))
      throw new Error("There is no such file. For a package, pass import.meta.resolve(name).");
    const { name } = parse(entry);
    const plan = {
      name,
      dir: packageRoot(dirname(entry)) ?? dirname(entry),
      entry,
      config: structuredClone(config),
    };
    isolated = new Isolated({ ...processOptions, plan }, { config: plan.config });
    const { parts, problems, hasInstrument } = await isolated.load();
    if (hasInstrument) throw new Error("It can run only in this process, since it has an instrument.");
    if (!parts) throw new Error(problems.find(({ severity }) => severity === "error")?.message);
    return { name, ...parts };
  } catch (cause) {
    await isolated?.release();
    throw new AgentError("invalid_plugin", `Cannot isolate ${url}: ${describeError(cause)}`, { cause });
  }
}

function packageRoot(dir: string): string | undefined {
  if (existsSync(join(dir, "package.json"))) return dir;
  return dir === dirname(dir) ? undefined : packageRoot(dirname(dir));
}
