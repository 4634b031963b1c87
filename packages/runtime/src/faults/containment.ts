import { AsyncLocalStorage } from "node:async_hooks";
import type { PluginFaultEvent, RunIds, RuntimeEvent } from "@vellumai/plugin-api";
import { messageOf, traceOf } from "../errors/errors.js";
import { type Callee, forTenant, type PipelineServices } from "../hooks/pipeline.js";
import { onAbort } from "../waiting/cancellation.js";
import { abortWithin } from "../waiting/deadline.js";

/** What one runtime has for all of its tenants. */
interface RuntimeServices extends Pick<PipelineServices, "logger" | "limits" | "emit"> {
  /** Until this aborts, errors that escape a plugin are caught. */
  readonly containment: AbortSignal;
  /** Whether a critical plugin is loaded. An error may then quote text that it would not let through. */
  readonly isVetting: (tenantId?: string | null) => boolean;
}

const WHAT = {
  unhandled_rejection: "left a rejected promise unhandled",
  uncaught_exception: "threw where nothing could catch it",
};

/** Attributes calls and events to the tenant, and turns the errors that escape plugins into `plugin_fault` events. */
export function servicesFor(tenantId: string | null, runtime: RuntimeServices): PipelineServices {
  const { logger, limits, containment, isVetting } = runtime;
  const tag = { tenantId };
  // On Node 20, a spread followed by a field costs over twice as much, and every delta comes this way.
  const tagged = <T extends object>(value: T): T =>
    tenantId ? Object.freeze(Object.assign({}, value, tag)) : value;
  // A hook's broadcast reaches the embedder's listeners, whose errors are not the plugin's.
  const emit = (event: RuntimeEvent): void => runAs(undefined, () => runtime.emit(tagged(event)));

  function report(callee: Callee, cause: PluginFaultEvent["cause"], thrown: unknown): void {
    const { event, ...details } = { ...tagged(callee), cause };
    let message = messageOf(thrown).toWellFormed();
    if (cause === "process_ended") {
      logger.warn(details, `Plugin "${callee.plugin}" is being restarted. ${message}`);
    } else {
      // An error may quote the text that it was given, so the log says only where it was thrown.
      const { threw, where } = traceOf(thrown);
      logger.warn({ ...details, threw, where }, `${subjectOf(callee)} ${WHAT[cause]}.`);
      if (isVetting(details.tenantId)) message = `it threw at ${where ?? "an unknown place"}`;
    }
    // A listener that fails on every event would otherwise be told of its own failures endlessly.
    if (event !== "plugin_fault") emit(Object.freeze({ type: "plugin_fault", ...details, message }));
  }

  function contain<T>(callee: Callee, work: () => T, ids?: Partial<RunIds>): T {
    if (containment.aborted) return work();
    // What the embedder's own tool starts may outlive it and serve the application, whose errors are not ours to hide.
    if (callee.plugin === null) return runAs(undefined, work);
    if (!users.has(containment)) catchStrays(containment);
    const onStray: StrayHandler = (cause, thrown) =>
      runAs(undefined, () => report({ ...callee, ...ids }, cause, thrown));
    if (callee.hook ?? callee.tool) abortWithin((abort) => runAs(onStray, abort));
    return runAs(onStray, work);
  }

  const enter: typeof contain = (callee, work, ids) => forTenant(tenantId, () => contain(callee, work, ids));
  return { tenantId, limits, logger: tenantId ? logger.child(tag) : logger, emit, report, enter };
}

function subjectOf({ plugin, hook, tool }: Callee): string {
  if (tool) return `The tool "${tool}" of plugin "${plugin}"`;
  return `${hook ? `The ${hook} hook` : "Code"} of plugin "${plugin}"`;
}

/** Takes the errors that escape from the code that runs under it. */
type StrayHandler = (cause: PluginFaultEvent["cause"], thrown: unknown) => void;

type Emit = (this: unknown, event: string | symbol, ...args: unknown[]) => boolean;

// Uncaught errors belong to the process, so all runtimes share these.
const handlers = new AsyncLocalStorage<StrayHandler | undefined>();
const users = new Set<AbortSignal>();
let uninstall: (() => void) | undefined;

/** Runs `work` under `handler`, and with it the promises, timers and streams that it starts. */
function runAs<T>(handler: StrayHandler | undefined, work: () => T): T {
  return handlers.getStore() === handler ? work() : handlers.run(handler, work);
}

/** Sends uncaught errors that have a handler to it alone, until the signal aborts. */
function catchStrays(until: AbortSignal): void {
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
