import type {
  HookName,
  Host,
  Instrument,
  Plugin,
  PluginFaultEvent,
  RunIds,
  RunScope,
  RuntimeEvent,
} from "@vellumai/plugin-api";
import type { Limits, LoadedPlugin, Logger } from "../api/options.js";
import { HOOK_NAMES, HOOKS, type HookDefinition, writableFields } from "./definitions.js";
import type { FieldRule } from "./fields.js";
import { IS_REMOTE } from "./remote.js";

/** One plugin's hook, with all that the dispatcher needs to know of it. */
export interface BoundHook {
  readonly name: HookName;
  readonly plugin: string;
  readonly host: Host;
  readonly ownerKind: "plugin" | "workspace";
  readonly call: (context: never) => unknown;
  readonly rules: Readonly<Record<string, FieldRule | undefined>>;
  readonly writable: readonly string[];
  /** Each call is a round trip to another process. */
  readonly isRemote: boolean;
  readonly failsClosed: boolean;
}

/** Whose code is about to run. */
export interface Callee extends Partial<RunIds> {
  /** Null for the embedder's own tool. */
  readonly plugin: string | null;
  /** With neither of these, it is a listener. */
  readonly hook?: HookName;
  readonly tool?: string;
  /** What a listener is hearing. */
  readonly event?: RuntimeEvent["type"];
}

/** A plugin as one runtime has loaded it. */
export interface Member {
  readonly plugin: Plugin | LoadedPlugin;
  readonly host: Host;
}

export interface PipelineServices {
  readonly tenantId: string | null;
  /** Calls `work` at once. Every hook, tool and plugin's listener is entered through this. */
  readonly enter: <T>(callee: Callee, work: () => T, ids?: Partial<RunIds>) => T;
  /** Logs an error that escaped, and emits it. */
  readonly report: (callee: Callee, cause: PluginFaultEvent["cause"], thrown: unknown) => void;
  readonly emit: (event: RuntimeEvent) => void;
  readonly logger: Logger;
  readonly limits: Limits;
}

/** Where a chain runs. */
export interface HookSite {
  readonly pipeline: Pipeline;
  readonly scope: RunScope | null;
  /** Without one, the chain cannot be cancelled. */
  readonly signal?: AbortSignal;
  /** What the chain's events carry. Outside a run, only those that are known. */
  readonly ids: Partial<RunIds>;
}

/** The hooks of a fixed list of plugins, in order. */
export class Pipeline {
  readonly services: PipelineServices;
  readonly chains: Readonly<Record<HookName, readonly BoundHook[]>>;
  readonly instruments: readonly { plugin: string; host: Host; wrap: Instrument }[];

  /** The hooks of the `skipped` plugins are left out. Their instruments stay. */
  constructor(members: readonly Member[], services: PipelineServices, skipped: readonly string[] = []) {
    this.services = services;
    const active = members.filter(({ plugin }) => !skipped.includes(plugin.name));
    const chains = HOOK_NAMES.map((name) => [name, active.flatMap((member) => bind(member, name) ?? [])]);
    this.chains = Object.fromEntries(chains);
    this.instruments = members.flatMap(({ plugin, host }) =>
      plugin.instrument ? { plugin: plugin.name, host, wrap: plugin.instrument.bind(plugin) } : [],
    );
  }

  has(name: HookName): boolean {
    return this.chains[name].length > 0;
  }

  /** Whether a critical plugin has this hook, so that unchecked content must be dropped if the chain is cut short. */
  isGuarded(name: HookName): boolean {
    return this.chains[name].some((hook) => hook.failsClosed);
  }
}

function bind({ plugin, host }: Member, name: HookName): BoundHook | undefined {
  const call: BoundHook["call"] | undefined = plugin.hooks?.[name];
  if (!call) return undefined;
  const { writable, failsClosed } = HOOKS[name] as HookDefinition;
  return {
    name,
    plugin: plugin.name,
    host,
    ownerKind: "origin" in plugin ? plugin.origin.kind : "plugin",
    call: call.bind(plugin.hooks),
    rules: writable ?? {},
    writable: writableFields(name),
    isRemote: IS_REMOTE in call,
    failsClosed: failsClosed ?? (plugin.critical === true && writable !== undefined),
  };
}
