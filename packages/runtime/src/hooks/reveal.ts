import type { PluginFaultEvent } from "@vellumai/plugin-api";
import type { Entrant } from "./pipeline.js";

/** Emits `plugin_fault` for the plugin. */
export type FaultReporter = (
  entrant: Omit<Entrant, "plugin">,
  cause: PluginFaultEvent["cause"],
  thrown: unknown,
) => void;

/** What a hook that stands in for one in another process needs beyond its context. */
export interface HookDraft {
  /** The fields as earlier hooks left them. They are frozen, and reading them copies nothing. */
  readonly values: Readonly<Record<string, unknown>>;
  readonly writable: readonly string[];
}

export const REPORTER: unique symbol = Symbol.for("@vellumai/runtime.reporter");
export const DRAFT: unique symbol = Symbol.for("@vellumai/runtime.draft");

/** Undefined unless a runtime made the context. */
export function draftOf(context: object): HookDraft | undefined {
  return (context as { [DRAFT]?: HookDraft })[DRAFT];
}

/** Undefined unless a runtime made the host. */
export function reporterOf(host: unknown): FaultReporter | undefined {
  return Object(host)[REPORTER];
}
