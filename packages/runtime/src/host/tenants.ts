import type { Plugin, RuntimeEvent } from "@vellumai/plugin-api";
import type { Tenant } from "../api/runtime.js";
import { erase } from "../conversation/erase.js";
import type { TurnHandle } from "../conversation/handle.js";
import { checkId } from "../conversation/queries.js";
import type { Scheduler } from "../conversation/scheduler.js";
import { NONE } from "../log/plain.js";
import type { PluginSource } from "../plugins/registry.js";
import { withDeadline } from "../waiting/deadline.js";
import { Pending } from "../waiting/promises.js";
import { methodsOf } from "./methods.js";

interface Active {
  readonly scheduler: Scheduler;
  usedAt: number;
}

/** Gives each tenant that is in use a scheduler of its own, and takes it away when the tenant has been idle. */
export class Tenants {
  readonly #active = new Map<string, Active>();
  /** What each has loaded, or with null unloaded, by name. It is done again when an idle tenant returns. */
  readonly #changes = new Map<string, Map<string, Plugin | null>>();
  readonly #leaving = new Pending();
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly root: Scheduler,
    private readonly schedulerFor: (id: string, root: Scheduler, plugins?: PluginSource) => Scheduler,
  ) {}

  /** The root's, for no tenant. */
  schedulerOf(id: string | null = null): Scheduler {
    return id === null ? this.root : this.#activate(id).scheduler;
  }

  /** Those who wait in this process for the event's turn. */
  callersOf({ tenantId, conversationId, turnId }: RuntimeEvent): readonly TurnHandle[] {
    const scheduler = tenantId ? this.#active.get(tenantId)?.scheduler : this.root;
    return scheduler?.find(conversationId)?.callersOf(turnId) ?? NONE;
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
    const methods = methodsOf(scheduler);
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
    const schedulers = [this.root, ...[...this.#active.values()].map(({ scheduler }) => scheduler)];
    await Promise.all(schedulers.map((scheduler) => scheduler.close(graceMs)));
    // The root kept the tenants' leases to the last.
    await this.root.pending.drained();
    clearInterval(this.#timer);
    for (const id of [...this.#active.keys()]) this.#deactivate(id);
    await this.#leaving.drained();
  }

  #activate(id: string): Active {
    const known = this.#active.get(id);
    if (known) return known;
    const { options, limits } = this.root.engine;
    const source = options.tenantPlugins || this.#changes.has(id) ? () => this.#pluginsOf(id) : undefined;
    const scheduler = this.schedulerFor(checkId("tenant id", id), this.root, source);
    const active = { scheduler, usedAt: performance.now() };
    this.#active.set(id, active);
    if (!this.root.isOpen) void scheduler.close(0);
    else this.#timer ??= setInterval(() => this.#dropIdle(), limits.tenantIdleMs / 2).unref();
    return active;
  }

  #dropIdle(): void {
    const now = performance.now();
    for (const [id, active] of this.#active) {
      if (!active.scheduler.isIdle) active.usedAt = now;
      else if (now - active.usedAt >= this.root.engine.limits.tenantIdleMs) this.#deactivate(id);
    }
  }

  #deactivate(id: string): void {
    const { engine } = this.schedulerOf(id);
    this.#active.delete(id);
    this.#leaving.track(engine.plugins.shutdown());
  }

  async #pluginsOf(id: string): Promise<Plugin[]> {
    const { tenantPlugins = () => [] } = this.root.engine.options;
    const given = await withDeadline(() => tenantPlugins(id), { ms: this.root.engine.limits.hookTimeoutMs });
    if (!Array.isArray(given)) throw new Error("`tenantPlugins` must give an array.");
    const changes = this.#changes.get(id) ?? new Map<string, Plugin | null>();
    const unchanged = given.filter((plugin) => !changes.has(plugin?.name));
    return [...unchanged, ...[...changes.values()].filter((plugin) => plugin !== null)];
  }
}
