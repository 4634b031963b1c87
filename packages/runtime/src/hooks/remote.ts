/** What a hook that calls one in another process needs beyond its context. */
import type { ContentBlock, PluginFaultEvent } from "@vellumai/plugin-api";
import type { Callee } from "./pipeline.js";

/** Emits `plugin_fault` for the plugin. */
export type FaultReporter = (
  callee: Omit<Callee, "plugin">,
  cause: PluginFaultEvent["cause"],
  thrown: unknown,
) => void;

export interface HookInput {
  /** The fields as earlier hooks left them. They are frozen, and reading them copies nothing. */
  readonly values: Readonly<Record<string, unknown>>;
  /** Says that a block in an edit is one of the history's, changed in place. Compaction treats it as that one. */
  readonly noteSource?: (block: ContentBlock, source: ContentBlock) => void;
}

/** True on a hook's function if each call is a round trip to another process. */
export const IS_REMOTE: unique symbol = Symbol.for("@vellumai/runtime.isRemote");
export const REPORTER: unique symbol = Symbol.for("@vellumai/runtime.reporter");
export const INPUT: unique symbol = Symbol.for("@vellumai/runtime.input");
/** On the error of a call whose process ended: how it ended, in words that quote nothing of the plugin's. */
export const ENDING: unique symbol = Symbol.for("@vellumai/runtime.ending");

/** Undefined for whatever the hook itself threw. */
export function endingOf(thrown: unknown): string | undefined {
  return thrown instanceof Error ? (thrown as { [ENDING]?: string })[ENDING] : undefined;
}

/** Undefined unless a runtime made the context. */
export function inputOf(context: object): HookInput | undefined {
  return (context as { [INPUT]?: HookInput })[INPUT];
}

/** Undefined unless a runtime made the host. */
export function reporterOf(host: unknown): FaultReporter | undefined {
  return Object(host)[REPORTER];
}
