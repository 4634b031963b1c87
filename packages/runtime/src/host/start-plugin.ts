import type { Host, Plugin, PluginTools, RuntimeEvent, TenantHost } from "@vellumai/plugin-api";
import manifest from "../../package.json" with { type: "json" };
import type { LoadedPlugin } from "../api/options.js";
import { cancelNotice } from "../conversation/cancel.js";
import { storeNotice } from "../conversation/notify.js";
import { checkId, checkQuery } from "../conversation/queries.js";
import type { Scheduler } from "../conversation/scheduler.js";
import { AgentError, messageOf } from "../errors/errors.js";
import { currentTenant, forTenant } from "../hooks/current-tenant.js";
import { dispatch } from "../hooks/dispatch.js";
import { Pipeline, type PipelineServices } from "../hooks/pipeline.js";
import { type FaultReporter, REPORTER } from "../hooks/remote.js";
import { deepFreeze } from "../log/plain.js";
import type { Installed } from "../plugins/plugin-set.js";
import { openStoreFiles } from "../store/open-files.js";
import { onAbort } from "../waiting/cancellation.js";
import type { DataFolders } from "./data-folders.js";
import { callAsPlugin } from "./plugin-call.js";
import { pluginStore } from "./plugin-store.js";

const FEED_PAGE = 500;
const assistantVersion: string = manifest.version;

interface HostParts {
  /** Looked up on each use: plugins exist before their scheduler, and an idle tenant's is dropped. */
  readonly schedulerOf: (tenantId: string | null) => Scheduler;
  readonly services: PipelineServices;
  readonly folders: DataFolders;
}

/** Gives a plugin its host, and takes back all that it was given when it shuts down or fails to start. */
export function installPlugin(parts: HostParts, plugin: Plugin, tools: PluginTools): Installed {
  const { name, origin } = plugin as Plugin & Partial<LoadedPlugin>;
  const { tenantId, logger } = parts.services;
  const lifetime = new AbortController();
  const host = createHost(parts, name, tools, lifetime.signal);
  const pipeline = new Pipeline([{ plugin: { ...plugin, instrument: undefined }, host }], parts.services);
  const site = { pipeline, scope: null, ids: {} };
  const context = {
    tenantId,
    config: origin?.config,
    assistantVersion,
    get pluginStorageDir() {
      return parts.folders.open(name, origin?.storageDir, tenantId);
    },
  };
  return {
    host,
    async start() {
      if (tenantId !== null && origin?.operatorParts?.length) {
        const message = `Plugin "${name}" is a tenant's, so its ${origin.operatorParts.join(" and ")} will not be read.`;
        logger.warn({ plugin: name, tenantId, path: origin.path }, message);
      }
      await dispatch(site, "init", context).catch(({ cause: failure }) => {
        lifetime.abort();
        const message = `Plugin "${name}" failed to start: ${messageOf(failure)}`;
        throw new AgentError("plugin_init_failed", message, { cause: failure.cause });
      });
    },
    async stop(reason) {
      await dispatch(site, "shutdown", { assistantVersion, reason });
      lifetime.abort();
    },
  };
}

function createHost(parts: HostParts, name: string, tools: PluginTools, lifetime: AbortSignal): Host {
  const { schedulerOf, services } = parts;
  const ownTenant = services.tenantId;
  const report: FaultReporter = (callee, cause, thrown) => {
    const tenantId = currentTenant();
    services.report({ ...callee, plugin: name, ...(tenantId && { tenantId }) }, cause, thrown);
  };
  /** A tenant's plugin has only its own. The operator's has the one that it was entered for. */
  const current = (): Scheduler => schedulerOf(ownTenant ?? currentTenant());
  const partOf = (scheduler: () => Scheduler): TenantHost => ({
    store: pluginStore(() => scheduler().engine, name),
    async notify(...notice) {
      const own = scheduler();
      // A tenant's own plugins may call while they load.
      if (ownTenant === null) await own.engine.plugins.ready();
      const { ids, timeOf } = await own.whileOpen(() => storeNotice(own, ...notice));
      if (!timeOf) own.engine.started.then(() => (own.isOpen ? own.announce(ids.conversationId) : undefined));
      return { turnId: ids.turnId };
    },
    cancelNotice: async (conversationId, turnId) =>
      cancelNotice(scheduler(), checkId("turn id", turnId), checkId("conversation id", conversationId)),
    async turns(query = {}) {
      const { userId, conversationId, after = null, limit = FEED_PAGE, fromEnd } = checkQuery("turns", query);
      const { feed } = scheduler().engine.store;
      if (fromEnd) return { entries: [], cursor: await feed.head() };
      const entries = (await feed.read({ userId, conversationId, after, limit })).map(deepFreeze);
      return { entries, cursor: entries.at(-1)?.cursor ?? after };
    },
  });
  const named = (tenantId: string | null): Scheduler => {
    if (ownTenant === null || tenantId === ownTenant) return schedulerOf(tenantId);
    throw new AgentError("invalid_input", `Plugin "${name}" is a tenant's, and can reach no other.`);
  };
  const host: Host = {
    get profiles() {
      return schedulerOf(null).engine.profiles.infos;
    },
    ...partOf(current),
    tenant(tenantId) {
      if (tenantId !== null) checkId("tenant id", tenantId);
      return partOf(() => named(tenantId));
    },
    storeFiles: async () => openStoreFiles(),
    tools,
    async callModel(call) {
      const scheduler = call?.scope?.tenantId === undefined ? current() : named(call.scope.tenantId);
      const run = call?.scope && scheduler.runOf(call.scope);
      const { engine } = scheduler;
      // The tenant's own redactors see the operator's calls too. Its own plugins may call while they load.
      if (!run && engine.tenantId !== ownTenant) await engine.plugins.ready();
      return callAsPlugin(engine, name, call, run, lifetime);
    },
    subscribe(listener: (event: RuntimeEvent) => void, { types } = {}) {
      const entered = (event: RuntimeEvent): unknown => {
        if (types?.includes(event.type) === false) return;
        const hear = (): void => forTenant(event.tenantId ?? null, () => listener(event));
        return services.enter({ plugin: name, event: event.type }, hear);
      };
      const { listeners } = schedulerOf(null).engine;
      const unsubscribe = listeners.subscribe(typeof listener === "function" ? entered : listener, ownTenant);
      const unlisten = onAbort(lifetime, unsubscribe);
      return () => {
        unlisten();
        unsubscribe();
      };
    },
  };
  return Object.freeze(Object.defineProperty(host, REPORTER, { value: report }));
}
