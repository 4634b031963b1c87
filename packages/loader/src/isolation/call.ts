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

/** One use of a plugin's function, which may take several attempts in several processes. */
export interface Call {
  readonly address: Address;
  readonly args: readonly unknown[];
  readonly hook: HookArgument | undefined;
  readonly scope?: RunScope;
  readonly callee: Omit<Callee, "plugin">;
  /** The caller's, in which the host serves this call's requests. */
  readonly asyncContext: AsyncResource;
  deadline: Deadline | undefined;
  /** It belongs to one process, and is never tried in another. */
  readonly isPinned: boolean;
  interruptions: number;
  /** How long it has waited in processes that were stuck. */
  blockedMs: number;
  /** Its own code was running in the last of those. */
  wasStuck?: boolean;
  replay?: StoreReplay;
  resolve(value: unknown): void;
  reject(thrown: unknown): void;
}

/** Use it as the runtime enters the function, before any `await`. `submit` hands the call to a process. */
export function makeCall(
  address: Address,
  args: readonly unknown[],
  submit: (call: Call) => void,
  hook?: HookArgument,
): Promise<unknown> {
  const scope = (hook ? hook.read("scope") : Object(args[1]).scope) as RunScope | undefined;
  const callee = hook ? { hook: hook.name } : calleeOf(address, args);
  // A listener must not take the deadline of the hook whose broadcast it hears.
  const deadline = "event" in callee ? deadlineIn(LISTENER_MS) : currentDeadline();
  const asyncContext = new AsyncResource("plugin");
  const isPinned = !address.name || PINNED.includes(address.name);
  return new Promise((resolve, reject) => {
    const [interruptions, blockedMs] = [0, 0];
    submit({
      address,
      args,
      hook,
      scope,
      callee,
      asyncContext,
      deadline,
      isPinned,
      interruptions,
      blockedMs,
      resolve,
      reject,
    });
  });
}

/** A name reads `import`, `added.tool.search.execute` or `init.listener.1`. */
function calleeOf({ name }: Address, args: readonly unknown[]): Call["callee"] {
  const [, kind, own] = name?.split(".") ?? [];
  if (!name || kind === "listener") return { event: (args[0] as RuntimeEvent | undefined)?.type };
  return kind ? { tool: own } : {};
}

/** Whose call it is, in the words of a `plugin_fault`. */
export function blame({ callee, scope }: Pick<Call, "callee" | "scope">): Call["callee"] {
  if (!scope) return callee;
  return { ...callee, conversationId: scope.conversationId, turnId: scope.turnId, runId: scope.runId };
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

/** True once it has been cancelled, or has passed its deadline. */
export function isAbandoned({ deadline }: Call): boolean {
  return deadline?.isOver === true && deadline.signal.aborted;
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
