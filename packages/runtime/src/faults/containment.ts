import type { PluginFaultEvent, RunIds, RuntimeEvent } from "@vellumai/plugin-api";
import { messageOf, traceOf } from "../errors/errors.js";
import { forTenant } from "../hooks/current-tenant.js";
import type { Callee, PipelineServices } from "../hooks/pipeline.js";
import { abortWithin } from "../waiting/deadline.js";
import { catchStrays, runAs, type StrayHandler } from "./strays.js";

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
    catchStrays(containment);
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
