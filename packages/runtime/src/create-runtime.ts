import { LRUCache } from "lru-cache";
import type { RuntimeOptions } from "./api/options.js";
import type { Runtime } from "./api/runtime.js";
import type { SendOptions, Turn } from "./api/turn.js";
import { checkOptions } from "./config.js";
import { answerApproval } from "./conversation/answer.js";
import { cancelTurn } from "./conversation/cancel.js";
import { conversationsApi, usersApi } from "./conversation/conversations.js";
import { checkId, checkQuery } from "./conversation/queries.js";
import { autoResume, health } from "./conversation/recovery.js";
import { closedError } from "./conversation/refusals.js";
import { resume, work } from "./conversation/resume.js";
import { Scheduler } from "./conversation/scheduler.js";
import { send } from "./conversation/send.js";
import { startWatchdog } from "./conversation/watchdog.js";
import type { Engine } from "./engine.js";
import { toAgentError } from "./errors/errors.js";
import { contain } from "./faults/containment.js";
import type { PipelineServices } from "./hooks/pipeline.js";
import { checkCall } from "./host/check-call.js";
import { DataFolders } from "./host/data-folders.js";
import { pluginInstaller } from "./host/start-plugin.js";
import { Listeners } from "./listeners.js";
import { deepFreeze } from "./log/plain.js";
import { createLogger } from "./logger.js";
import { loadPrices } from "./model/prices.js";
import { Profiles } from "./model/profiles.js";
import { PluginRegistry } from "./plugins/registry.js";
import { memoryStore } from "./store/memory/index.js";

/** Opens the store and starts the plugins. If either fails, whatever had started is shut down again. */
export async function createRuntime(options: RuntimeOptions): Promise<Runtime> {
  return (await assemble(options)).runtime;
}

export async function assemble(options: RuntimeOptions): Promise<{ runtime: Runtime; engine: Engine }> {
  const limits = checkOptions(options);
  const { store = memoryStore(), workingDir = process.cwd() } = options;
  const logger = createLogger(options.logger);
  const listeners = new Listeners(logger);
  const faults = contain({
    isOn: options.containStrayErrors ?? true,
    logger,
    isVetting: () => engine.plugins.list().some(({ critical }) => critical),
    emit(event) {
      scheduler.find(event.conversationId)?.emit(event);
      listeners.emit(event);
    },
  });
  const { emit, enter, report } = faults;
  const profiles = new Profiles(options.profiles);
  await loadPrices(profiles, limits);
  const folders = new DataFolders(options.pluginDataDir);
  const services: PipelineServices = {
    emit,
    logger,
    timeoutMs: limits.hookTimeoutMs,
    enter,
    report,
  };
  const install = pluginInstaller({
    engine: () => engine,
    runOf: (scope) => scheduler.runOf(scope),
    store,
    services,
    listeners,
    folders,
  });
  const engine: Engine = {
    store,
    limits,
    logger,
    emit,
    profiles,
    plugins: new PluginRegistry(options.tools ?? [], services, install),
    systemPrompt: options.systemPrompt,
    outputSchemas: new LRUCache({ max: 10_000 }),
    workingDir: typeof workingDir === "string" ? () => workingDir : workingDir,
  };
  const scheduler: Scheduler = new Scheduler(engine, options.dispatch);
  let closing: Promise<void> | undefined;
  let stopWatchdog: (() => void) | undefined;

  /** `close` waits for the call, and its failure has a code. */
  const tracked = <T>(call: () => Promise<T>): Promise<T> => scheduler.pending.track(coded(call));

  /** Makes every method tracked, and refuse once the runtime is closing. */
  const guarded = <Api extends object>(api: Api): Api => {
    const methods = Object.entries(api).map(([name, method]) => [
      name,
      (...args: unknown[]) => (closing ? Promise.reject(closedError()) : tracked(() => method(...args))),
    ]);
    return Object.fromEntries(methods);
  };

  const runtime: Runtime = {
    send: <Output>(input: SendOptions) => send(scheduler, input) as Turn<Output>,
    resume: (conversationId, { signal } = {}) => resume(scheduler, conversationId, signal),
    subscribe: (listener) => listeners.subscribe(listener),
    receive(event, previous) {
      // An end that was never stored is no end: a worker will resume that turn.
      if ("seq" in event && event.seq === 0) return;
      deepFreeze(event);
      for (const caller of scheduler.find(event.conversationId)?.callersOf(event.turnId) ?? [])
        caller.receive(event, previous);
      listeners.emit(event);
    },
    cancel: (turnId, options = {}) =>
      tracked(() =>
        cancelTurn(scheduler, checkId("turn id", turnId), checkQuery("a turn", options).conversationId),
      ),
    autoResume: () => autoResume(scheduler),
    exitWhenFrozen() {
      const warn = ({ message }: Error): void => logger.warn({}, `A freeze will not be noticed: ${message}`);
      if (!closing) stopWatchdog ??= startWatchdog(limits.frozenMs, warn);
    },
    health: async () => (closing ? { ok: false, reason: "The runtime has been closed." } : health(engine)),
    work: (conversationId) => tracked(() => work(scheduler, conversationId)),
    conversations: guarded(conversationsApi(scheduler)),
    users: guarded(usersApi(scheduler)),
    approvals: {
      ...guarded<Omit<Runtime["approvals"], "resolve">>({
        list: (query = {}) => store.approvals.list(checkQuery("approvals", query)),
        check: (check) => checkCall(engine, check),
        get: (id: string) => store.approvals.get(checkId("approval id", id)),
      }),
      resolve: (id, answer) => answerApproval(scheduler, id, answer),
    },
    plugins: {
      ...guarded<Omit<Runtime["plugins"], "list">>({
        load: (plugin) => engine.plugins.load(plugin),
        unload: (name, reason = "uninstall") => engine.plugins.unload(name, reason),
      }),
      list: () => engine.plugins.list(),
    },
    close({ graceMs = 0 } = {}) {
      closing ??= close(scheduler, graceMs)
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
  return { runtime, engine };
}

async function coded<T>(call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (thrown) {
    throw toAgentError(thrown, "store_failed", "The store failed");
  }
}

async function close(scheduler: Scheduler, graceMs: number): Promise<void> {
  await scheduler.close(graceMs);
  await scheduler.engine.plugins.shutdown();
  await scheduler.engine.store.close();
}
