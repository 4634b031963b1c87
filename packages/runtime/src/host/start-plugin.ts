import type { Host, Plugin, PluginTools, RuntimeEvent } from "@vellumai/plugin-api";
import manifest from "../../package.json" with { type: "json" };
import type { LoadedPlugin } from "../api/options.js";
import { checkQuery } from "../conversation/queries.js";
import type { Sessions } from "../conversation/sessions.js";
import type { Engine } from "../engine.js";
import { AgentError, messageOf } from "../errors/errors.js";
import { deepFreeze } from "../history/plain.js";
import { dispatch } from "../hooks/dispatch.js";
import { Pipeline } from "../hooks/pipeline.js";
import type { Listeners } from "../listeners.js";
import type { Starter } from "../plugins/registry.js";
import { Cancellation } from "../waiting/cancellation.js";
import type { DataFolders } from "./data-folders.js";
import { callAsPlugin } from "./plugin-call.js";
import { pluginStore } from "./plugin-store.js";

const FEED_PAGE = 500;
const assistantVersion: string = manifest.version;

export interface HostParts {
  readonly engine: Engine;
  readonly sessions: Sessions;
  readonly listeners: Listeners;
  readonly folders: DataFolders;
}

/** Gives each plugin its host, runs its `init`, and takes back all that it was given when it shuts down. */
export function pluginStarter(parts: HostParts): Starter {
  return async (plugin, tools) => {
    const { origin } = plugin as Partial<LoadedPlugin>;
    const lifetime = new Cancellation();
    const pipeline = new Pipeline(
      [{ ...plugin, instrument: undefined }],
      parts.engine.plugins.current.pipeline.services,
    );
    const site = { pipeline, scope: null, ids: {}, cancellation: new Cancellation() };
    try {
      await dispatch(site, "init", {
        config: origin?.config,
        assistantVersion,
        host: createHost(parts, plugin, tools, lifetime),
        get pluginStorageDir() {
          return parts.folders.open(plugin.name, origin?.storageDir);
        },
      });
    } catch (thrown) {
      lifetime.cancel();
      const failure = (thrown as Error).cause as Error;
      const message = `Plugin "${plugin.name}" failed to start: ${messageOf(failure)}`;
      throw new AgentError("plugin_init_failed", message, { cause: failure.cause });
    }
    return async (reason) => {
      await dispatch(site, "shutdown", { assistantVersion, reason });
      lifetime.cancel();
    };
  };
}

function createHost(
  { engine, sessions, listeners }: HostParts,
  { name }: Plugin,
  tools: PluginTools,
  lifetime: Cancellation,
): Host {
  return Object.freeze({
    profiles: engine.profiles.infos,
    store: pluginStore(engine.store, name),
    tools,
    callModel: (call) =>
      callAsPlugin(engine, name, call, call?.scope && sessions.runOf(call.scope), lifetime),
    async turns(query = {}) {
      const { userId, conversationId, after = null, limit = FEED_PAGE, fromEnd } = checkQuery("turns", query);
      if (fromEnd) return { entries: [], cursor: await engine.store.feed.head() };
      const entries = (await engine.store.feed.read({ userId, conversationId, after, limit })).map(
        deepFreeze,
      );
      return { entries, cursor: entries.at(-1)?.cursor ?? after };
    },
    subscribe(listener: (event: RuntimeEvent) => void) {
      const subscription = { cancel: listeners.subscribe(listener) };
      lifetime.add(subscription);
      return () => {
        lifetime.remove(subscription);
        subscription.cancel();
      };
    },
  } satisfies Host);
}
