import { AsyncLocalStorage } from "node:async_hooks";
import type { PluginFaultEvent } from "@vellumai/plugin-api";
import { onAbort } from "../waiting/cancellation.js";

/** Takes the errors that escape from the code that runs under it. */
export type StrayHandler = (cause: PluginFaultEvent["cause"], thrown: unknown) => void;

type Emit = (this: unknown, event: string | symbol, ...args: unknown[]) => boolean;

// Uncaught errors belong to the process, so all runtimes share these.
const handlers = new AsyncLocalStorage<StrayHandler | undefined>();
const users = new Set<AbortSignal>();
let uninstall: (() => void) | undefined;

/** Runs `work` under `handler`, and with it the promises, timers and streams that it starts. */
export function runAs<T>(handler: StrayHandler | undefined, work: () => T): T {
  return handlers.getStore() === handler ? work() : handlers.run(handler, work);
}

/** Sends uncaught errors that have a handler to it alone, until the signal aborts. */
export function catchStrays(until: AbortSignal): void {
  if (users.has(until)) return;
  if (users.add(until).size === 1) uninstall = install();
  onAbort(until, () => {
    users.delete(until);
    if (users.size === 0) uninstall?.();
  });
}

function install(): (() => void) | undefined {
  // Other runtimes imitate `process`, and do not report errors through it.
  if (typeof navigator === "object" && !navigator.userAgent?.startsWith("Node.js")) return undefined;
  const restores = [
    wrap(process, "emit", divertingErrors),
    wrap(globalThis, "queueMicrotask", guardingTasks),
  ];
  return () => {
    // While it is on, Node 20 pays for it on every promise in the process.
    handlers.disable();
    for (const restore of restores) restore();
  };
}

function currentHandler(): StrayHandler | undefined {
  return users.size > 0 ? handlers.getStore() : undefined;
}

/**
 * A listener would not do: having one changes what Node does with every other error, and the embedder's own
 * listeners, which often exit, would hear these.
 */
function divertingErrors(emit: Emit): Emit {
  return function (event, ...args) {
    const handler = (event === "unhandledRejection" || event === "uncaughtException") && currentHandler();
    if (!handler) return emit.call(this, event, ...args);
    const [thrown, origin] = args;
    // Under --unhandled-rejections=strict, Node announces a rejection both ways.
    if (event === "unhandledRejection") handler("unhandled_rejection", thrown);
    else if (origin !== "unhandledRejection") handler("uncaught_exception", thrown);
    return true;
  };
}

/** A microtask is the one callback whose async context is gone by the time Node reports its error. */
function guardingTasks(queue: typeof queueMicrotask): typeof queueMicrotask {
  return (task) => {
    const handler = currentHandler();
    if (!handler || typeof task !== "function") return queue(task);
    queue(() => {
      try {
        task();
      } catch (thrown) {
        handler("uncaught_exception", thrown);
      }
    });
  };
}

/** Gives a function that puts the method back, unless someone else has wrapped it since. */
function wrap<Method>(target: object, key: string, wrapper: (method: Method) => Method): () => void {
  const [method, isOwn] = [Reflect.get(target, key), Object.hasOwn(target, key)];
  const wrapped = wrapper(method);
  Reflect.set(target, key, wrapped);
  return () => {
    if (Reflect.get(target, key) !== wrapped) return;
    if (isOwn) Reflect.set(target, key, method);
    else Reflect.deleteProperty(target, key);
  };
}

declare const navigator: { readonly userAgent?: string } | undefined;
