import type { RuntimeEvent } from "@vellumai/plugin-api";
import { LRUCache } from "lru-cache";
import type { RuntimeOptions } from "./api/options.js";
import type { Runtime } from "./api/runtime.js";
import { checkOptions } from "./config.js";
import { autoResume, health } from "./conversation/recovery.js";
import { Scheduler } from "./conversation/scheduler.js";
import { fireTimers } from "./conversation/timers.js";
import { startWatchdog } from "./conversation/watchdog.js";
import type { Engine } from "./engine.js";
import { AgentError, toAgentError } from "./errors/errors.js";
import { servicesFor } from "./faults/containment.js";
import { DataFolders, workingDirOf } from "./host/data-folders.js";
import { methodsOf } from "./host/methods.js";
import { installPlugin } from "./host/start-plugin.js";
import { Tenants } from "./host/tenants.js";
import { Listeners } from "./listeners.js";
import { relayedEvents } from "./log/events.js";
import { deepFreeze } from "./log/plain.js";
import { createLogger } from "./logger.js";
import { loadPrices } from "./model/prices.js";
import { Profiles } from "./model/profiles.js";
import { PluginRegistry, type PluginSource } from "./plugins/registry.js";
import type { CompiledSchema } from "./plugins/schema.js";
import { memoryStore } from "./store/memory/index.js";
import type { Store } from "./store/store.js";
import { deferred } from "./waiting/promises.js";

/** Opens the store and starts the plugins. If either fails, whatever had started is shut down again. */
export async function createRuntime(options: RuntimeOptions): Promise<Runtime> {
  return (await assemble(options)).runtime;
}

export async function assemble(given: RuntimeOptions): Promise<{ runtime: Runtime; engine: Engine }> {
  const options = checkOptions(given);
  const { limits, store = memoryStore(), tools = [] } = options;
  const logger = createLogger(options.logger);
  const listeners = new Listeners(logger);
  const profiles = new Profiles(options.profiles);
  await loadPrices(profiles, limits);
  const folders = new DataFolders(options.pluginDataDir);
  const started = deferred<void>();
  const closed = new AbortController();
  const containment = options.containStrayErrors === false ? AbortSignal.abort() : closed.signal;
  // With `max`, it would take all of its room at once.
  const outputSchemas = new LRUCache<string, CompiledSchema>({ maxSize: 10_000, sizeCalculation: () => 1 });
  const schedulerOf = (tenantId?: string | null): Scheduler => tenants.schedulerOf(tenantId);
  const isVetting = (tenantId?: string | null): boolean =>
    schedulerOf(tenantId).engine.plugins.current.instances.some(({ plugin }) => plugin.critical);

  function emit(event: RuntimeEvent): void {
    for (const caller of tenants.callersOf(event)) caller.see(event);
    listeners.emit(event);
  }

  /** The root, and each active tenant, has an engine and a scheduler of its own. */
  function schedulerFor(tenantId: string | null, root?: Scheduler, source?: PluginSource): Scheduler {
    const services = servicesFor(tenantId, { logger, limits, emit, isVetting, containment });
    const install = installPlugin.bind(null, { services, schedulerOf, folders });
    const engine: Engine = {
      options,
      ...services,
      profiles,
      listeners,
      outputSchemas,
      store: storeOf(store, tenantId),
      plugins: new PluginRegistry(root?.engine.plugins ?? tools, services, install, source),
      standIn: root?.engine.standIn,
      started: started.promise,
      keyOf: (id) => `${tenantId ?? ""}\n${id}`,
      workingDir: workingDirOf(options.workingDir, tenantId),
    };
    return new Scheduler(engine, root);
  }

  const root = schedulerFor(null);
  const { engine } = root;
  const tenants: Tenants = new Tenants(root, schedulerFor);
  let closing: Promise<void> | undefined;
  let stopWatchdog: (() => void) | undefined;

  async function close(graceMs: number): Promise<void> {
    try {
      await tenants.close(graceMs);
      await engine.plugins.shutdown();
      await store.close();
    } finally {
      stopWatchdog?.();
      closed.abort();
      folders.close();
    }
  }

  const runtime: Runtime = {
    ...methodsOf(() => root),
    tenant: (id) => tenants.handle(id),
    limits,
    receive(event, previous) {
      // An end that was never stored is no end: a worker will resume that turn.
      if ("seq" in event && event.seq === 0) return;
      relayedEvents.add(deepFreeze(event));
      for (const caller of tenants.callersOf(event)) caller.receive(event, previous);
      listeners.emit(event);
    },
    autoResume: () => autoResume(root, schedulerOf),
    exitWhenFrozen() {
      const warn = ({ message }: Error): void => logger.warn({}, `A freeze will not be noticed: ${message}`);
      if (!closing) stopWatchdog ??= startWatchdog(limits.frozenMs, warn);
    },
    health: async () => (closing ? { ok: false, reason: "The runtime has been closed." } : health(engine)),
    close({ graceMs = 0 } = {}) {
      closing ??= close(graceMs);
      return closing;
    },
  };

  try {
    await store.open();
    await engine.plugins.loadAll(options.plugins ?? []);
  } catch (thrown) {
    await runtime.close().catch(() => {});
    throw toAgentError(thrown, "store_failed", "The store could not be opened");
  }
  started.resolve();
  fireTimers(root, schedulerOf);
  return { runtime, engine };
}

/** A tenant's part of the whole store; the whole, for no tenant. */
function storeOf(whole: Store, tenantId: string | null): Store {
  if (tenantId === null) return whole;
  if (whole.tenant) return whole.tenant(tenantId);
  throw new AgentError("invalid_config", "This store cannot keep tenants apart: it has no `tenant` method.");
}
