import type { HookChange, HookName, OperationOutcome, ToolCall } from "@vellumai/plugin-api";
import { AgentError, originOf } from "../errors/errors.js";
import { NONE } from "../log/plain.js";
import { throwIfCancelled } from "../waiting/cancellation.js";
import type { HookValues } from "./definitions.js";
import { instrumented } from "./instrument.js";
import type { BoundHook, HookSite } from "./pipeline.js";
import { endingOf } from "./remote.js";
import { HookFailure, transact } from "./transaction.js";

/** A committed change, and whose it was. */
export interface Edit extends HookChange {
  readonly plugin: string;
}

export interface Settled<Name extends HookName> {
  readonly values: HookValues<Name>;
  readonly edits: readonly Edit[];
}

export interface DispatchOptions<Name extends HookName> {
  /** Runs these instead of the whole chain. */
  readonly hooks?: readonly BoundHook[];
  /** Plugins whose failure ends the run this time, critical or not. */
  readonly guards?: readonly string[];
  /** The plugins whose failure has been logged for this stream. Their later failures are only events. */
  readonly logged?: Set<string>;
  /** Brings readonly fields into step with a commit. */
  readonly derive?: (values: HookValues<Name>) => Partial<HookValues<Name>>;
}

/**
 * Runs a chain, each hook as a transaction on what the earlier ones committed. Throws `Cancelled`, a
 * `refused` error when a hook says no, or an `aborted_by_hook` one when it aborts or fails closed.
 */
export async function dispatch<Name extends HookName>(
  site: HookSite,
  name: Name,
  initial: HookValues<Name>,
  options?: DispatchOptions<Name>,
): Promise<Settled<Name>> {
  let values = initial;
  let edits: readonly Edit[] = NONE;

  for (const hook of options?.hooks ?? site.pipeline.chains[name]) {
    let changes: readonly HookChange[];
    try {
      const call = site.pipeline.instruments.length > 0 ? traced : transact;
      changes = await call(site, hook, values);
    } catch (thrown) {
      if (!(thrown instanceof HookFailure)) throw thrown;
      const failsClosed = hook.failsClosed || options?.guards?.includes(hook.plugin) === true;
      // A plugin that fails open may come before the critical one, and so hold text that nobody has vetted.
      const isVetting =
        (failsClosed || site.pipeline.isGuarded(name)) && name !== "pre-tool-use" && name !== "init";
      report(site, hook, thrown, isVetting, options?.logged);
      if (failsClosed) throw failClosed(hook, thrown);
      continue;
    }
    if (changes.length === 0) continue;

    const committed: Record<string, unknown> = { ...values };
    for (const { field, after } of changes) committed[field] = after;
    values = Object.assign(committed, options?.derive?.(committed as HookValues<Name>)) as HookValues<Name>;
    edits = edits.concat(changes.map((change) => ({ ...change, plugin: hook.plugin })));
    throwIfStopped(hook, committed);
  }
  return { values, edits };
}

function throwIfStopped({ plugin }: BoundHook, { refusal, abortReason }: Record<string, unknown>): void {
  if (typeof refusal === "string") {
    const reason = refusal.trim() || "This request was declined.";
    throw new AgentError("refused", reason, { plugin, reason });
  }
  if (typeof abortReason === "string") {
    const message = `Plugin "${plugin}" stopped the model call: ${abortReason}`;
    throw new AgentError("aborted_by_hook", message, { plugin, reason: abortReason });
  }
}

function traced(site: HookSite, hook: BoundHook, values: object): Promise<readonly HookChange[]> {
  throwIfCancelled(site.signal);
  const toolUseId = (values as { call?: ToolCall }).call?.id;
  return instrumented(
    site.pipeline,
    {
      type: "hook",
      scope: site.scope,
      tenantId: site.pipeline.services.tenantId,
      plugin: hook.plugin,
      hook: hook.name,
      ...(!site.scope && site.ids),
      ...(toolUseId && { toolUseId }),
    },
    () => transact(site, hook, values),
    (changes): OperationOutcome => ({
      status: "ok",
      changes: Object.freeze(changes.map((change) => Object.freeze(change))),
    }),
  );
}

function report(
  site: HookSite,
  { plugin, name: hook }: BoundHook,
  failure: HookFailure,
  wasVetting: boolean,
  logged: Set<string> | undefined,
): void {
  const { emit, logger } = site.pipeline.services;
  const details = { ...site.ids, plugin, hook, cause: failure.kind };
  // A hook's own error may quote the text that it was given, so the log says only where it was thrown.
  // So does the event, if that text must now not be shown.
  const ending = endingOf(failure.cause);
  const where = failure.kind === "threw" ? (ending ?? originOf(failure.cause)) : failure.message;
  const warning = `The ${hook} hook of plugin "${plugin}" ${VERBS[failure.kind]} and was rolled back.`;
  if (!logged?.has(plugin)) logger.warn({ ...details, where }, warning);
  logged?.add(plugin);
  const unquoted = ending ?? `it threw at ${where ?? "an unknown place"}`;
  const message = wasVetting && failure.kind === "threw" ? unquoted : failure.message;
  emit(Object.freeze({ type: "hook_failed", ...details, message }));
}

const VERBS = { threw: "threw", timeout: "passed its deadline", malformed: "left a field malformed" };

function failClosed({ plugin, name }: BoundHook, failure: HookFailure): AgentError {
  const message = `The ${name} hook of plugin "${plugin}" ${VERBS[failure.kind]}, and must not be skipped.`;
  return new AgentError("aborted_by_hook", `${message} This error's cause has the details.`, {
    cause: failure,
    plugin,
    reason: `Its ${name} hook ${VERBS[failure.kind]}.`,
  });
}
