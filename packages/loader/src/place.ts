import { LRUCache } from "lru-cache";
import type { Isolated } from "./isolation/isolated.js";
import { UNCLAIMED_MS } from "./isolation/process-options.js";
import type { Manifest } from "./manifest.js";
import type { Imported, ImportPlan } from "./parts.js";
import type { PluginSandbox } from "./sandbox/confine.js";
import { type LoadOptions, toolListsIn } from "./sources.js";

/** Each plugin's last load. The next ends its unclaimed process, so a load that keeps failing piles none up. */
const lastLoads = new LRUCache<string, Isolated>({ ttl: UNCLAIMED_MS, ttlAutopurge: true });

/** A plugin's code, imported in the process that is to run it. */
export interface Placed {
  readonly imported: Imported;
  readonly isIsolated: boolean;
  /** Why its code runs in this process. */
  readonly notIsolatedBecause?: string;
  /** Ends the process that imported it, unless a runtime has started the plugin. */
  readonly release?: () => Promise<void>;
}

/** What the host says outranks what the manifest asks for. `warn` is told of each request that is refused. */
export async function place(
  plan: ImportPlan,
  { isolate, env, maxMemoryMb, critical }: Omit<Manifest, "name">,
  options: LoadOptions,
  warn: (message: string) => void,
  sandbox?: PluginSandbox,
): Promise<Placed> {
  const here = async (notIsolatedBecause: string): Promise<Placed> => {
    const { importParts } = await import("./parts.js");
    return { imported: await importParts(plan), isIsolated: false, notIsolatedBecause };
  };
  if (!plan.entry && !plan.folders && !plan.skillFolders?.flatMap(toolListsIn).length) {
    return { imported: { parts: {}, ownHooks: [], toolFiles: [], problems: [] }, isIsolated: false };
  }
  if (options.isolate === false) return here("isolation is off");
  // In this process, a plugin could read every variable.
  const secret = options.secretEnv?.[0];
  const rule = options.isolate ? "isolates every plugin" : secret && `keeps ${secret} from every plugin`;
  if (isolate === false && !rule) return here('its manifest has "isolate": false');
  if (isolate === false) warn(`Its "isolate": false is refused, since this host ${rule}.`);

  const { Isolated } = await import("./isolation/isolated.js");
  // Other tools give a package.json an "env" of another shape.
  const wanted = sandbox?.permissions.env ?? (Array.isArray(env) ? env : []);
  for (const name of wanted.filter((name) => options.secretEnv?.includes(name))) {
    warn(`It is not given ${name}, which this host keeps from every plugin.`);
  }
  const isolated = new Isolated({
    plan,
    env: wanted,
    secretEnv: options.secretEnv,
    maxMemoryMb,
    critical,
    wrap: sandbox && ((command) => sandbox.wrap({ ...command, cwd: plan.dir })),
    restrictions: sandbox?.restrictions,
  });
  const key = JSON.stringify([plan.name, plan.dir]);
  await lastLoads.get(key)?.release();
  const imported = await isolated.load();
  lastLoads.set(key, isolated);
  if (!imported.hasInstrument) return { imported, isIsolated: true, release: () => isolated.release() };
  await isolated.release();
  if (rule) throw new Error(`This host ${rule}, but it has an instrument.`);
  return here("it has an instrument");
}
