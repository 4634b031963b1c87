import type { HookChange, HookFailedEvent, Message } from "@vellumai/plugin-api";
import type { Logger } from "../api/options.js";
import { describeProblem, messageOf, within } from "../errors/errors.js";
import { randomId } from "../log/ids.js";
import { type Copies, noteSource, thawMessages } from "../log/lineage.js";
import { deepFreeze, NONE, thaw } from "../log/plain.js";
import { sealMessages } from "../log/seal.js";
import { throwIfCancelled } from "../waiting/cancellation.js";
import { type Deadline, TimedOut, withDeadline } from "../waiting/deadline.js";
import { Draft, HOOK_SERVICES } from "./draft.js";
import { type FieldRule, stickyFlag } from "./fields.js";
import type { BoundHook, HookSite } from "./pipeline.js";
import { type HookInput, INPUT } from "./remote.js";

type Values = Readonly<Record<string, unknown>>;
export type Changes = readonly HookChange[];

export class HookFailure extends Error {
  readonly kind: HookFailedEvent["cause"];

  constructor(kind: HookFailedEvent["cause"], message: string, cause?: unknown) {
    super(message.toWellFormed(), { cause });
    this.kind = kind;
  }
}

/** Runs one hook on its own view of the values. Gives its changes, or throws `HookFailure` with none made. */
export async function transact(site: HookSite, hook: BoundHook, values: object): Promise<Changes> {
  const { enter, limits } = site.pipeline.services;
  const { signal, ids } = site;
  const ms = limits.hookTimeoutMs;
  const startedAt = performance.now();
  let draft!: Transaction;
  let returned: unknown;
  const call = (deadline: Deadline): unknown => {
    draft = new Transaction(site, hook, values as Values, deadline);
    return enter({ plugin: hook.plugin, hook: hook.name }, () => hook.call(draft.context as never), ids);
  };
  try {
    returned = await withDeadline(call, { signal, ms });
    // No timer can interrupt a hook that blocks, but it has missed its deadline all the same.
    if (performance.now() - startedAt > ms + draft.deadline.extendedMs) throw new TimedOut(ms);
  } catch (thrown) {
    throwIfCancelled(signal);
    throw new HookFailure(thrown instanceof TimedOut ? "timeout" : "threw", messageOf(thrown), thrown);
  }
  try {
    return draft.commit(returned);
  } catch (thrown) {
    throw new HookFailure("malformed", describeProblem(thrown));
  }
}

/** A draft whose edits are checked, and take effect together. */
class Transaction extends Draft {
  readonly #hook: BoundHook;
  readonly #site: HookSite;
  readonly #values: Values;
  readonly deadline: Deadline;
  /** Of the one field that holds messages. */
  #copies: Copies | undefined;
  #logger: Logger | undefined;
  #idempotencyKey: string | undefined;

  constructor(site: HookSite, hook: BoundHook, values: Values, deadline: Deadline) {
    super();
    this.#hook = hook;
    this.#site = site;
    this.#values = values;
    this.deadline = deadline;
  }

  keys(): string[] {
    // Not from `#data`, which would call the values' getters.
    const ofRun = this.#site.scope ? ["conversationId", "scope"] : NONE;
    return [...new Set([...ofRun, ...Object.keys(this.#values), "idempotencyKey", ...HOOK_SERVICES])];
  }

  commit(returned: unknown): Changes {
    const opened = this.opened(returned);
    if (!opened) return NONE;
    const changes: HookChange[] = [];
    for (const [field, draft] of opened) {
      const rule = this.#hook.rules[field] as FieldRule<unknown>;
      const before = this.#values[field];
      const after = within(field, () => rule(draft, before, this.#copies));
      // This counts as an edit even if the flag was already set, so that every plugin that set it is known.
      if (after !== before || (rule === stickyFlag && draft === true)) changes.push({ field, before, after });
    }
    return changes;
  }

  protected get writable(): readonly string[] {
    return this.#hook.writable;
  }

  protected original(key: string | symbol): unknown {
    if (key === INPUT) return { values: this.#data(), noteSource } satisfies HookInput;
    const value = this.#values[key as string];
    return value === undefined ? this.#supplied(key) : value;
  }

  protected copy(key: string, value: object): unknown {
    if (this.#hook.rules[key] !== sealMessages) return thaw(value);
    const { draft, copies } = thawMessages(value as Message[]);
    this.#copies = copies;
    return draft;
  }

  /** The call site's values and, in a run, its conversation and scope. */
  #data(): Values {
    const { scope } = this.#site;
    return scope ? { conversationId: scope.conversationId, scope, ...this.#values } : this.#values;
  }

  #supplied(key: string | symbol): unknown {
    if (key === "scope") return this.#site.scope ?? undefined;
    if (key === "conversationId") return this.#site.scope?.conversationId;
    if (key === "host") return this.#hook.host;
    if (key === "signal") return this.deadline.signal;
    if (key === "broadcast") return this.#broadcast.bind(this);
    if (key === "idempotencyKey") {
      this.#idempotencyKey ??= randomId();
      return this.#idempotencyKey;
    }
    if (key !== "logger") return undefined;
    const { conversationId, turnId: requestId } = this.#site.ids;
    const { plugin, name: hook } = this.#hook;
    this.#logger ??= this.#site.pipeline.services.logger.child({ plugin, hook, conversationId, requestId });
    return this.#logger;
  }

  #broadcast(detail: Record<string, unknown>): void {
    if (this.deadline.isOver) return;
    const { name: hookName, ownerKind: kind, plugin: id } = this.#hook;
    const event = { type: "hook_event", ...this.#site.ids, hookName, owner: { kind, id } } as const;
    this.#site.pipeline.services.emit(deepFreeze({ ...event, detail: asJsonObject(detail) }));
  }
}

function asJsonObject(detail: unknown): Record<string, unknown> {
  try {
    const json = JSON.stringify(detail);
    if (json.startsWith("{")) return JSON.parse(json);
  } catch {
    // Answered below: a broadcast never throws.
  }
  return { unserializableDetail: true };
}
