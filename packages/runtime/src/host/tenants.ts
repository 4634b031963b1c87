import type { Plugin } from "@vellumai/plugin-api";
import type { RuntimeOptions } from "../api/options.js";
import type { Tenant } from "../api/runtime.js";
import { erase } from "../conversation/erase.js";
import { checkId } from "../conversation/queries.js";
import type { Scheduler } from "../conversation/scheduler.js";
import type { Listeners } from "../listeners.js";
import type { PluginSource } from "../plugins/registry.js";
import { withDeadline } from "../waiting/deadline.js";
import { Pending } from "../waiting/pending.js";
import { methodsOf } from "./methods.js";

interface TenantParts {
  readonly root: Scheduler;
  readonly listeners: Listeners;
  readonly pluginsOf: RuntimeOptions["tenantPlugins"];
  readonly schedulerFor: (tenantId: string, plugins: PluginSource | undefined) => Scheduler;
}

interface Active {
  readonly scheduler: Scheduler;
  usedAt: number;
}

/** Gives each tenant that is in use a scheduler of its own, and takes it away when the tenant has been idle. */
export class Tenants {
  readonly #parts: TenantParts;
  readonly #active = new Map<string, Active>();
  /** What each has loaded, or with null unloaded, by name. It is done again when an idle tenant returns. */
  readonly #changes = new Map<string, Map<string, Plugin | null>>();
  readonly #leaving = new Pending();
  #timer: NodeJS.Timeout | undefined;

  constructor(parts: TenantParts) {
    this.#parts = parts;
  }

  /** The root's, for no tenant. */
  schedulerOf(id: string | null = null): Scheduler {
    return id === null ? this.#parts.root : this.#activate(id).scheduler;
  }

  /** Undefined for a tenant that is not active. */
  find(id: string | null = null): Scheduler | undefined {
    return id === null ? this.#parts.root : this.#active.get(id)?.scheduler;
  }

  /** It holds nothing but the id, so it may be kept or made anew. */
  handle(id: string): Tenant {
    const scheduler = (): Scheduler => {
      const active = this.#activate(id);
      active.usedAt = performance.now();
      return active.scheduler;
    };
    // A bad id, or a store without tenants, is refused at once.
    scheduler();
    const methods = methodsOf(scheduler, this.#parts.listeners);
    const change = (name: string, plugin: Plugin | null, make: () => Promise<void>): Promise<void> =>
      scheduler().whileOpen(async ({ plugins }) => {
        await plugins.prepare();
        await make();
        this.#changes.set(id, (this.#changes.get(id) ?? new Map()).set(name, plugin));
      });
    return {
      ...methods,
      id,
      plugins: {
        list: methods.plugins.list,
        load: (plugin) => change(plugin?.name, plugin, () => methods.plugins.load(plugin)),
        unload: (name, reason) => change(name, null, () => methods.plugins.unload(name, reason)),
      },
      erase: () =>
        scheduler().whileOpen(async ({ plugins }) => {
          await erase(scheduler(), "everything");
          this.#changes.delete(id);
          await plugins.reset("uninstall");
        }),
    };
  }

  async close(graceMs: number): Promise<void> {
    const { root } = this.#parts;
    const schedulers = [root, ...[...this.#active.values()].map(({ scheduler }) => scheduler)];
    await Promise.all(schedulers.map((scheduler) => scheduler.close(graceMs)));
    // The root kept the tenants' leases to the last.
    await root.pending.drained();
    clearInterval(this.#timer);
    for (const id of [...this.#active.keys()]) this.#deactivate(id);
    await this.#leaving.drained();
  }

  #activate(id: string): Active {
    const known = this.#active.get(id);
    if (known) return known;
    const { root, pluginsOf, schedulerFor } = this.#parts;
    checkId("tenant id", id);
    const source = pluginsOf || this.#changes.has(id) ? () => this.#pluginsOf(id) : undefined;
    const active = { scheduler: schedulerFor(id, source), usedAt: performance.now() };
    this.#active.set(id, active);
    if (!root.isOpen) void active.scheduler.close(0);
    else this.#timer ??= setInterval(() => this.#dropIdle(), root.engine.limits.tenantIdleMs / 2).unref();
    return active;
  }

  #dropIdle(): void {
    const now = performance.now();
    for (const [id, active] of this.#active) {
      if (!active.scheduler.isIdle) active.usedAt = now;
      else if (now - active.usedAt >= this.#parts.root.engine.limits.tenantIdleMs) this.#deactivate(id);
    }
  }

  #deactivate(id: string): void {
    const { engine } = this.schedulerOf(id);
    this.#active.delete(id);
    this.#leaving.track(engine.plugins.shutdown());
  }

  async #pluginsOf(id: string): Promise<Plugin[]> {
    const { pluginsOf, root } = this.#parts;
    const given = pluginsOf
      ? await withDeadline(() => pluginsOf(id), { ms: root.engine.limits.hookTimeoutMs })
      : [];
    if (!Array.isArray(given)) throw new Error("`tenantPlugins` must give an array.");
    const changes = this.#changes.get(id) ?? new Map<string, Plugin | null>();
    return [
      ...given.filter((plugin) => !changes.has(plugin?.name)),
      ...[...changes.values()].flatMap((plugin) => plugin ?? []),
    ];
  }
}
