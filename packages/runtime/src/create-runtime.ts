import { LRUCache } from "lru-cache";
import type { RuntimeOptions } from "./api/options.js";
import type { Runtime } from "./api/runtime.js";
import { checkOptions } from "./config.js";
import { autoResume, health } from "./conversation/recovery.js";
import { Scheduler } from "./conversation/scheduler.js";
import { fireTimers } from "./conversation/timers.js";
import { startWatchdog } from "./conversation/watchdog.js";
import type { Engine } from "./engine.js";
import { toAgentError } from "./errors/errors.js";
import { contain } from "./faults/containment.js";
import { DataFolders, workingDirOf } from "./host/data-folders.js";
import { methodsOf } from "./host/methods.js";
import { pluginInstaller } from "./host/start-plugin.js";
import { Tenants } from "./host/tenants.js";
import { Listeners } from "./listeners.js";
import { relayedEvents } from "./log/origin.js";
import { deepFreeze } from "./log/plain.js";
import { createLogger } from "./logger.js";
import { loadPrices } from "./model/prices.js";
import { Profiles } from "./model/profiles.js";
import { PluginRegistry, type PluginSource } from "./plugins/registry.js";
import { memoryStore } from "./store/memory/index.js";
import { storeOf } from "./store/tenant.js";
import { deferred } from "./waiting/deferred.js";

/** Opens the store and starts the plugins. If either fails, whatever had started is shut down again. */
export async function createRuntime(options: RuntimeOptions): Promise<Runtime> {
  return (await assemble(options)).runtime;
}

export async function assemble(options: RuntimeOptions): Promise<{ runtime: Runtime; engine: Engine }> {
  const limits = checkOptions(options);
  const { store = memoryStore(), tools = [], systemPrompt, dispatch } = options;
  const logger = createLogger(options.logger);
  const listeners = new Listeners(logger);
  const faults = contain({
    isOn: options.containStrayErrors ?? true,
    logger,
    isVetting: (tenantId) =>
      tenants
        .schedulerOf(tenantId)
        .engine.plugins.list()
        .some(({ critical }) => critical),
    emit(event) {
      tenants.find(event.tenantId)?.find(event.conversationId)?.emit(event);
      listeners.emit(event);
    },
  });
  const profiles = new Profiles(options.profiles);
  await loadPrices(profiles, limits);
  const folders = new DataFolders(options.pluginDataDir);
  const started = deferred<void>();
  const schedulerOf = (tenantId?: string | null): Scheduler => tenants.schedulerOf(tenantId);

  /** The root, and each active tenant, has an engine and a scheduler of its own. */
  function schedulerFor(tenantId: string | null, source?: PluginSource): Scheduler {
    const services = {
      ...faults.servicesOf(tenantId),
      logger: tenantId === null ? logger : logger.child({ tenantId }),
      timeoutMs: limits.hookTimeoutMs,
      textJoinMs: limits.textJoinMs,
    };
    const install = pluginInstaller({ schedulerOf, services, listeners, folders });
    const parent = tenantId === null ? undefined : root;
    const engine: Engine = {
      tenantId,
      store: storeOf(store, tenantId),
      limits,
      logger: services.logger,
      emit: services.emit,
      profiles,
      plugins: new PluginRegistry(parent?.engine.plugins ?? tools, services, install, source),
      systemPrompt,
      standIn: parent?.engine.standIn,
      started: started.promise,
      keyOf: (id) => `${tenantId ?? ""}\n${id}`,
      // With `max`, it would take all of its room at once.
      outputSchemas:
        parent?.engine.outputSchemas ?? new LRUCache({ maxSize: 10_000, sizeCalculation: () => 1 }),
      workingDir: workingDirOf(options.workingDir, tenantId),
    };
    return new Scheduler(engine, dispatch, parent);
  }

  const root: Scheduler = schedulerFor(null);
  const { engine } = root;
  const tenants: Tenants = new Tenants({ root, listeners, pluginsOf: options.tenantPlugins, schedulerFor });
  let closing: Promise<void> | undefined;
  let stopWatchdog: (() => void) | undefined;

  const runtime: Runtime = {
    ...methodsOf(() => root, listeners),
    tenant: (id) => tenants.handle(id),
    limits: Object.freeze({ ...limits }),
    receive(event, previous) {
      // An end that was never stored is no end: a worker will resume that turn.
      if ("seq" in event && event.seq === 0) return;
      relayedEvents.add(deepFreeze(event));
      const conversation = tenants.find(event.tenantId)?.find(event.conversationId);
      for (const caller of conversation?.callersOf(event.turnId) ?? []) caller.receive(event, previous);
      listeners.emit(event);
    },
    autoResume: () => autoResume(root, schedulerOf),
    exitWhenFrozen() {
      const warn = ({ message }: Error): void => logger.warn({}, `A freeze will not be noticed: ${message}`);
      if (!closing) stopWatchdog ??= startWatchdog(limits.frozenMs, warn);
    },
    health: async () => (closing ? { ok: false, reason: "The runtime has been closed." } : health(engine)),
    close({ graceMs = 0 } = {}) {
      closing ??= close(tenants, engine, graceMs)
        .finally(stopWatchdog)
        .finally(faults.close)
        .finally(() => folders.close());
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

async function close(tenants: Tenants, { plugins, store }: Engine, graceMs: number): Promise<void> {
  await tenants.close(graceMs);
  await plugins.shutdown();
  await store.close();
}
