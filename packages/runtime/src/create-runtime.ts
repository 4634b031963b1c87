import type { RuntimeEvent } from "@vellumai/plugin-api";
import type { RuntimeOptions } from "./api/options.js";
import type { Runtime } from "./api/runtime.js";
import type { Turn } from "./api/turn.js";
import { checkOptions } from "./config.js";
import { conversationsApi, usersApi } from "./conversation/conversations.js";
import { checkId, checkQuery } from "./conversation/queries.js";
import { closedError } from "./conversation/refusals.js";
import { Scheduler } from "./conversation/scheduler.js";
import { Turns } from "./conversation/turns.js";
import type { Engine } from "./engine.js";
import { toAgentError } from "./errors/errors.js";
import { deepFreeze } from "./history/plain.js";
import type { PipelineServices } from "./hooks/pipeline.js";
import { DataFolders } from "./host/data-folders.js";
import { pluginInstaller } from "./host/start-plugin.js";
import { Listeners } from "./listeners.js";
import { createLogger } from "./logger.js";
import { loadPrices } from "./model/prices.js";
import { Profiles } from "./model/profiles.js";
import { PluginRegistry } from "./plugins/registry.js";
import { memoryStore } from "./store/memory/index.js";
import { pause } from "./waiting/pause.js";

/** Opens the store and starts the plugins. If either fails, whatever had started is shut down again. */
export async function createRuntime(options: RuntimeOptions): Promise<Runtime> {
  return (await assemble(options)).runtime;
}

export async function assemble(options: RuntimeOptions): Promise<{ runtime: Runtime; engine: Engine }> {
  const limits = checkOptions(options);
  const { store = memoryStore(), workingDir = process.cwd() } = options;
  const logger = createLogger(options.logger);
  const listeners = new Listeners(logger);
  const emit = (event: RuntimeEvent): void => {
    scheduler.waiters.route(event);
    listeners.emit(event);
  };
  const profiles = new Profiles(options.profiles);
  await loadPrices(profiles, limits);
  const folders = new DataFolders(options.pluginDataDir);
  const services: PipelineServices = {
    emit,
    logger,
    timeoutMs: limits.hookTimeoutMs,
    enter: (_, work) => work(),
  };
  const install = pluginInstaller({
    engine: () => engine,
    runOf: (scope) => scheduler.sessions.runOf(scope),
    profiles: profiles.infos,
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
    workingDir: typeof workingDir === "string" ? () => workingDir : workingDir,
  };
  const scheduler: Scheduler = new Scheduler(engine, options.dispatch);
  const turns = new Turns(engine, scheduler);
  let closing: Promise<void> | undefined;

  /** Makes every method refuse once the runtime is closing, be waited for until then, and fail with a code. */
  const guarded = <Api extends object>(api: Api): Api => {
    const methods = Object.entries(api).map(([name, method]) => [
      name,
      (...args: unknown[]) =>
        closing ? Promise.reject(closedError()) : scheduler.pending.track(coded(method, args)),
    ]);
    return Object.fromEntries(methods);
  };

  const runtime: Runtime = {
    send: <Output>(input: Parameters<Turns["send"]>[0]) => turns.send(input) as Turn<Output>,
    resume: (conversationId, { signal } = {}) => turns.resume(conversationId, signal),
    subscribe: (listener) => listeners.subscribe(listener),
    receive(event) {
      // An end that was never stored is no end: a worker will resume that turn.
      if (!("seq" in event) || event.seq > 0) emit(deepFreeze(event));
    },
    async cancel(turnId, { conversationId } = {}) {
      checkId("turn id", turnId);
      return turns.cancel(turnId, conversationId);
    },
    work: (conversationId) => scheduler.pending.track(coded(turns.work.bind(turns), [conversationId])),
    conversations: guarded(conversationsApi(engine, scheduler)),
    users: guarded(usersApi(engine, scheduler)),
    approvals: {
      ...guarded<Omit<Runtime["approvals"], "resolve">>({
        list: (query = {}) => store.approvals.list(checkQuery("approvals", query)),
        get: (id: string) => store.approvals.get(checkId("approval id", id)),
      }),
      resolve: (id, answer) => turns.resolve(id, answer),
    },
    plugins: {
      ...guarded<Omit<Runtime["plugins"], "list">>({
        load: (plugin) => engine.plugins.load(plugin),
        unload: (name, reason = "uninstall") => engine.plugins.unload(name, reason),
      }),
      list: () => engine.plugins.list(),
    },
    close({ graceMs = 0 } = {}) {
      closing ??= close(engine, scheduler, graceMs).finally(() => folders.close());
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

async function coded<Args extends unknown[], T>(
  method: (...args: Args) => Promise<T>,
  args: Args,
): Promise<T> {
  try {
    return await method(...args);
  } catch (thrown) {
    throw toAgentError(thrown, "store_failed", "The store failed");
  }
}

async function close({ plugins, store }: Engine, scheduler: Scheduler, graceMs: number): Promise<void> {
  const { sessions, waiters, runner } = scheduler;
  scheduler.close();
  if (graceMs > 0) {
    const drained = new AbortController();
    scheduler.pending.drained().then(() => drained.abort());
    await pause(graceMs, drained.signal);
  }
  runner.isStopping = true;
  scheduler.arrivals.cancel("all");
  for (const { run } of sessions.all()) run?.cancellation.cancel();
  await scheduler.pending.drained();
  await sessions.pending.drained();
  sessions.stop();
  for (const handle of waiters.all()) waiters.fail(handle, closedError());
  await plugins.shutdown();
  await store.close();
}
