import type { PluginFaultEvent, RunIds, RuntimeEvent } from "@vellumai/plugin-api";
import type { Logger } from "../api/options.js";
import { messageOf, traceOf } from "../errors/errors.js";
import { forTenant } from "../hooks/current-tenant.js";
import type { Callee, PipelineServices } from "../hooks/pipeline.js";
import { abortWithin } from "../waiting/deadline.js";
import { catchStrays, runAs, type StrayHandler } from "./strays.js";

export interface ContainmentParts {
  readonly isOn: boolean;
  readonly logger: Logger;
  readonly emit: (event: RuntimeEvent) => void;
  /** Whether a critical plugin is loaded. An error may then quote text that it would not let through. */
  readonly isVetting: (tenantId: string | null) => boolean;
}

export interface Containment {
  /** The same functions, with their calls and events attributed to that tenant. */
  servicesOf(tenantId: string | null): Pick<PipelineServices, "tenantId" | "enter" | "report" | "emit">;
  close(): void;
}

const WHAT = {
  unhandled_rejection: "left a rejected promise unhandled",
  uncaught_exception: "threw where nothing could catch it",
};

/** Turns the errors that escape one runtime's plugins into `plugin_fault` events. */
export function contain({ isOn, logger, emit, isVetting }: ContainmentParts): Containment {
  let release: (() => void) | undefined;
  let isClosed = false;

  function report(callee: Callee, cause: PluginFaultEvent["cause"], thrown: unknown): void {
    const { event, ...who } = callee;
    const details = { ...who, cause };
    let message = messageOf(thrown).toWellFormed();
    if (cause === "process_ended") {
      logger.warn(details, `Plugin "${who.plugin}" is being restarted. ${message}`);
    } else {
      // An error may quote the text that it was given, so the log says only where it was thrown.
      const { threw, where } = traceOf(thrown);
      logger.warn({ ...details, threw, where }, `${subjectOf(callee)} ${WHAT[cause]}.`);
      if (isVetting(callee.tenantId ?? null)) message = `it threw at ${where ?? "an unknown place"}`;
    }
    // A listener that fails on every event would otherwise be told of its own failures endlessly.
    if (event !== "plugin_fault") emit(Object.freeze({ type: "plugin_fault", ...details, message }));
  }

  function enter<T>(callee: Callee, work: () => T, ids?: Partial<RunIds>): T {
    if (!isOn || isClosed) return work();
    // What the embedder's own tool starts may outlive it and serve the application, whose errors are not ours to hide.
    if (callee.plugin === null) return runAs(undefined, work);
    release ??= catchStrays();
    const onStray: StrayHandler = (cause, thrown) =>
      runAs(undefined, () => report({ ...callee, ...ids }, cause, thrown));
    if (callee.hook ?? callee.tool) abortWithin((abort) => runAs(onStray, abort));
    return runAs(onStray, work);
  }

  return {
    servicesOf(tenantId) {
      const tag = { tenantId };
      // On Node 20, a spread followed by a field costs over twice as much, and every delta comes this way.
      const tagged = <T extends object>(value: T): T =>
        tenantId ? Object.freeze(Object.assign({}, value, tag)) : value;
      return {
        tenantId,
        enter: (callee, work, ids) => forTenant(tenantId, () => enter(tagged(callee), work, ids)),
        report: (callee, ...fault) => report(tagged(callee), ...fault),
        // A hook's broadcast reaches the embedder's listeners, whose errors are not the plugin's.
        emit: (event) => runAs(undefined, () => emit(tagged(event))),
      };
    },
    close() {
      isClosed = true;
      release?.();
    },
  };
}

function subjectOf({ plugin, hook, tool }: Callee): string {
  if (tool) return `The tool "${tool}" of plugin "${plugin}"`;
  return `${hook ? `The ${hook} hook` : "Code"} of plugin "${plugin}"`;
}
