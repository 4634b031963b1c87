import { AsyncResource } from "node:async_hooks";
import type { HookName, RunScope, RuntimeEvent } from "@vellumai/plugin-api";
import {
  type Callee,
  currentDeadline,
  ENDING,
  type Deadline as RuntimeDeadline,
} from "@vellumai/runtime/stand-in";
import type { Address } from "./protocol.js";
import type { StoreReplay } from "./store-replay.js";

/** How often calls under way are looked at. */
export const TICK_MS = 50;
/** A listener has no deadline of its own, and must not count as under way for ever. */
const LISTENER_MS = 120_000;
const PINNED = ["import", "load.hook.init", "load.hook.shutdown"];

export type Deadline = Pick<RuntimeDeadline, "isOver" | "signal" | "extend">;

/** What a hook is called with. */
export interface HookArgument {
  readonly name: HookName;
  /** For its `logger` and `broadcast`. */
  readonly context: Record<string, unknown>;
  readonly keys: readonly string[];
  readonly writable: readonly string[];
  read(key: string): unknown;
}

/**
 * One use of a plugin's function, which may take several attempts in several processes. Make it as the runtime
 * enters the function, before any `await`.
 */
export class Call {
  readonly result: Promise<unknown>;
  resolve!: (value: unknown) => void;
  reject!: (thrown: unknown) => void;
  readonly callee: Omit<Callee, "plugin">;
  readonly scope: RunScope | undefined;
  /** The caller's, in which the host serves this call's requests. */
  readonly asyncContext: AsyncResource = new AsyncResource("plugin");
  deadline: Deadline | undefined;
  interruptions = 0;
  /** How long it has waited in processes that were stuck, and whether its own code was running in the last. */
  blockedMs = 0;
  wasStuck = false;
  replay: StoreReplay | undefined;

  constructor(
    readonly address: Address,
    readonly args: readonly unknown[],
    readonly hook?: HookArgument,
  ) {
    this.callee = hook ? { hook: hook.name } : calleeOf(address, args);
    this.scope = hook ? hook.read("scope") : Object(args[1]).scope;
    // A listener must not take the deadline of the hook whose broadcast it hears.
    this.deadline = "event" in this.callee ? deadlineIn(LISTENER_MS) : currentDeadline();
    this.result = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
  }

  /** It belongs to one process, and is never tried in another. */
  get isPinned(): boolean {
    return !this.address.name || PINNED.includes(this.address.name);
  }

  /** True once it has been cancelled, or has passed its deadline. */
  get isAbandoned(): boolean {
    return this.deadline?.isOver === true && this.deadline.signal.aborted;
  }

  /** Whose call it is, as a `plugin_fault` says it. */
  get origin(): Call["callee"] {
    if (!this.scope) return this.callee;
    const { conversationId, turnId, runId } = this.scope;
    return { ...this.callee, conversationId, turnId, runId };
  }
}

/** A name reads `import`, `added.tool.search.execute` or `init.listener.1`. */
function calleeOf({ name }: Address, args: readonly unknown[]): Call["callee"] {
  const [, kind, own] = name?.split(".") ?? [];
  if (!name || kind === "listener") return { event: (args[0] as RuntimeEvent | undefined)?.type };
  return kind ? { tool: own } : {};
}

/** It needs no timer, since it is asked at every tick. */
export function deadlineIn(ms: number): Deadline {
  let end = performance.now() + ms;
  return {
    get isOver() {
      return performance.now() > end;
    },
    get signal() {
      return AbortSignal.abort(new Error(`It took over ${ms / 1000} seconds.`));
    },
    extend(more) {
      end += more;
    },
  };
}

/** The wait is not these calls' doing, so they lose no time until the returned function is called. */
export function pauseDeadlines(calls: readonly Call[]): () => void {
  let since = performance.now();
  const extend = (): void => {
    const now = performance.now();
    for (const { deadline } of calls) deadline?.extend(now - since);
    since = now;
  };
  const timer = setInterval(extend, TICK_MS);
  return () => {
    clearInterval(timer);
    extend();
  };
}

/** What a call fails with if its process ends under it. */
export class ProcessEnded extends Error {
  constructor(reason: string, remark = "") {
    super(`The plugin's process ${reason}${remark}.`);
    this.stack = this.message;
    // What follows in brackets may quote the process.
    Object.defineProperty(this, ENDING, { value: `its process ${reason.split(" (")[0]}` });
  }
}
