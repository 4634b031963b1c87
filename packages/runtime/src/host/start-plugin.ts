import type { Host, Plugin, PluginTools, RunScope, RuntimeEvent } from "@vellumai/plugin-api";
import manifest from "../../package.json" with { type: "json" };
import type { LoadedPlugin } from "../api/options.js";
import { checkQuery } from "../conversation/queries.js";
import type { Engine } from "../engine.js";
import { AgentError, messageOf } from "../errors/errors.js";
import { dispatch } from "../hooks/dispatch.js";
import { Pipeline, type PipelineServices } from "../hooks/pipeline.js";
import { type FaultReporter, REPORTER } from "../hooks/remote.js";
import type { Listeners } from "../listeners.js";
import { deepFreeze } from "../log/plain.js";
import type { Installer } from "../plugins/registry.js";
import type { Run } from "../run/run.js";
import { openStoreFiles } from "../store/open-files.js";
import type { Store } from "../store/store.js";
import { onAbort } from "../waiting/cancellation.js";
import type { DataFolders } from "./data-folders.js";
import { callAsPlugin } from "./plugin-call.js";
import { pluginStore } from "./plugin-store.js";

const FEED_PAGE = 500;
const assistantVersion: string = manifest.version;

/** What hosts reach. The engine is asked for late, since it holds the plugins. */
export interface HostParts {
  readonly engine: () => Engine;
  readonly runOf: (scope: RunScope) => Run | undefined;
  readonly store: Store;
  readonly services: PipelineServices;
  readonly listeners: Listeners;
  readonly folders: DataFolders;
}

/** Gives each plugin its host, and takes back all that it was given when it shuts down or fails to start. */
export function pluginInstaller(parts: HostParts): Installer {
  return (plugin, tools) => {
    const { origin } = plugin as Partial<LoadedPlugin>;
    const lifetime = new AbortController();
    const host = createHost(parts, plugin, tools, lifetime.signal);
    const pipeline = new Pipeline([{ plugin: { ...plugin, instrument: undefined }, host }], parts.services);
    const site = { pipeline, scope: null, ids: {} };
    return {
      host,
      async start() {
        try {
          await dispatch(site, "init", {
            config: origin?.config,
            assistantVersion,
            get pluginStorageDir() {
              return parts.folders.open(plugin.name, origin?.storageDir);
            },
          });
        } catch (thrown) {
          lifetime.abort();
          const failure = (thrown as Error).cause as Error;
          const message = `Plugin "${plugin.name}" failed to start: ${messageOf(failure)}`;
          throw new AgentError("plugin_init_failed", message, { cause: failure.cause });
        }
      },
      async stop(reason) {
        await dispatch(site, "shutdown", { assistantVersion, reason });
        lifetime.abort();
      },
    };
  };
}

function createHost(
  { engine, runOf, store, services, listeners }: HostParts,
  { name }: Plugin,
  tools: PluginTools,
  lifetime: AbortSignal,
): Host {
  const report: FaultReporter = (entrant, ...fault) =>
    services.report({ ...entrant, plugin: name }, ...fault);
  const host: Host = {
    get profiles() {
      return engine().profiles.infos;
    },
    store: pluginStore(store, name, () => engine().plugins.current.pipeline),
    storeFiles: async () => openStoreFiles(),
    tools,
    callModel: async (call) => callAsPlugin(engine(), name, call, call?.scope && runOf(call.scope), lifetime),
    async turns(query = {}) {
      const { userId, conversationId, after = null, limit = FEED_PAGE, fromEnd } = checkQuery("turns", query);
      if (fromEnd) return { entries: [], cursor: await store.feed.head() };
      const entries = (await store.feed.read({ userId, conversationId, after, limit })).map(deepFreeze);
      return { entries, cursor: entries.at(-1)?.cursor ?? after };
    },
    subscribe(listener: (event: RuntimeEvent) => void, { types } = {}) {
      const entered = (event: RuntimeEvent): void =>
        types?.includes(event.type) === false
          ? undefined
          : services.enter({ plugin: name, event: event.type }, () => listener(event));
      const unsubscribe = listeners.subscribe(typeof listener === "function" ? entered : listener);
      const unlisten = onAbort(lifetime, unsubscribe);
      return () => {
        unlisten();
        unsubscribe();
      };
    },
  };
  return Object.freeze(Object.defineProperty(host, REPORTER, { value: report }));
}
