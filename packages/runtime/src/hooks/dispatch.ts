import type { HookChange, HookName, Message, RunIds, ToolCall } from "@vellumai/plugin-api";
import { AgentError, originOf } from "../errors/errors.js";
import { isValid } from "../log/message.js";
import { NONE } from "../log/plain.js";
import { repair } from "../log/repair.js";
import { throwIfCancelled } from "../waiting/cancellation.js";
import type { HookValues } from "./definitions.js";
import { instrumented } from "./instrument.js";
import type { BoundHook, HookSite } from "./pipeline.js";
import { endingOf } from "./remote.js";
import { type Changes, HookFailure, transact } from "./transaction.js";

/** A committed change, and whose it was. */
export interface Edit extends HookChange {
  readonly plugin: string;
}

export interface Settled<Name extends HookName> {
  readonly values: HookValues<Name>;
  readonly edits: readonly Edit[];
}

interface FailureOptions {
  /** Plugins whose failure ends the run this time, critical or not. */
  readonly guards?: readonly string[];
  /** The plugins whose failure has been logged for this stream. Their later failures are only events. */
  readonly logged?: Set<string>;
}

interface DispatchOptions<Name extends HookName> extends FailureOptions {
  /** Runs these instead of the whole chain. */
  readonly hooks?: readonly BoundHook[];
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
    let changes: Changes;
    try {
      changes = await (site.pipeline.instruments.length > 0 ? traced : transact)(site, hook, values);
    } catch (thrown) {
      if (!(thrown instanceof HookFailure)) throw thrown;
      onFailure(site, hook, thrown, options);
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

function traced(site: HookSite, hook: BoundHook, values: { call?: ToolCall }): Promise<Changes> {
  const { pipeline, scope, ids, signal } = site;
  throwIfCancelled(signal);
  const where = { scope, tenantId: pipeline.services.tenantId, ...(!scope && ids) };
  const what = { plugin: hook.plugin, hook: hook.name, ...(values.call && { toolUseId: values.call.id }) };
  const work = (): Promise<Changes> => transact(site, hook, values);
  return instrumented(pipeline, { type: "hook", ...where, ...what }, work, (changes) => ({
    status: "ok",
    changes: Object.freeze(changes.map((change) => Object.freeze(change))),
  }));
}

const VERBS = { threw: "threw", timeout: "passed its deadline", malformed: "left a field malformed" };

/** Reports a hook that was rolled back, and throws if it must not be skipped. */
function onFailure(site: HookSite, hook: BoundHook, failure: HookFailure, options?: FailureOptions): void {
  const { emit, logger } = site.pipeline.services;
  const { plugin, name } = hook;
  const { kind, cause } = failure;
  const failsClosed = hook.failsClosed || options?.guards?.includes(plugin);
  const details = { ...site.ids, plugin, hook: name, cause: kind };
  const subject = `The ${name} hook of plugin "${plugin}" ${VERBS[kind]}`;

  // A hook's own error may quote the text that it was given, so the log says only where it was thrown.
  const where = kind === "threw" ? (endingOf(cause) ?? originOf(cause)) : failure.message;
  if (!options?.logged?.has(plugin)) logger.warn({ ...details, where }, `${subject} and was rolled back.`);
  options?.logged?.add(plugin);
  // So does the event, if that text is unvetted. A plugin that fails open may come before the critical one.
  const isUnvetted =
    (failsClosed || site.pipeline.isGuarded(name)) && name !== "pre-tool-use" && name !== "init";
  const unquoted = endingOf(cause) ?? `it threw at ${where ?? "an unknown place"}`;
  const message = isUnvetted && kind === "threw" ? unquoted : failure.message;
  emit(Object.freeze({ type: "hook_failed", ...details, message }));

  if (!failsClosed) return;
  const blame = { cause: failure, plugin, reason: `Its ${name} hook ${VERBS[kind]}.` };
  const sentence = `${subject}, and must not be skipped. This error's cause has the details.`;
  throw new AgentError("aborted_by_hook", sentence, blame);
}

export function editsOf(field: string, edits: readonly Edit[]): readonly Edit[] {
  return edits.length === 0 ? edits : edits.filter((edit) => edit.field === field);
}

/** Gives the last of these edits of a history, mended if need be, and names the plugin after which it stayed broken. */
export function repairEdits({ ids, pipeline }: HookSite, edits: readonly Edit[]): readonly Message[] {
  const { messages, problems } = repair(edits.at(-1)?.after as Message[]);
  if (problems.length === 0) return messages;
  const { plugin } = edits.findLast(({ before }) => isValid(before as Message[])) ?? (edits[0] as Edit);
  pipeline.services.emit(Object.freeze({ type: "history_repaired", ...(ids as RunIds), plugin, problems }));
  return messages;
}
