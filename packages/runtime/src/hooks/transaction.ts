import type { HookChange, HookFailedEvent, Message } from "@vellumai/plugin-api";
import type { Logger } from "../api/options.js";
import { messageOf } from "../errors/errors.js";
import { describeProblem, within } from "../errors/shape.js";
import { type Copies, thawMessages } from "../log/lineage.js";
import { deepFreeze, NONE, thaw } from "../log/plain.js";
import { sealMessages } from "../log/seal.js";
import { throwIfCancelled } from "../waiting/cancellation.js";
import { type Deadline, TimedOut, withDeadline } from "../waiting/deadline.js";
import { type ContextSource, contextOf } from "./context.js";
import { latch, messages } from "./fields.js";
import type { BoundHook, HookSite } from "./pipeline.js";
import type { HookDraft } from "./reveal.js";

type Values = Readonly<Record<string, unknown>>;

export class HookFailure extends Error {
  readonly kind: HookFailedEvent["cause"];

  constructor(kind: HookFailedEvent["cause"], message: string, cause?: unknown) {
    super(message.toWellFormed(), { cause });
    this.kind = kind;
  }
}

const STAMPED = ["host", "logger", "broadcast", "signal"];

/** Runs one hook on its own view of the values. Gives its changes, or throws `HookFailure` with none made. */
export async function transact(
  site: HookSite,
  hook: BoundHook,
  values: object,
): Promise<readonly HookChange[]> {
  const { enter, timeoutMs: ms } = site.pipeline.services;
  const { signal } = site;
  const startedAt = performance.now();
  let draft!: Draft;
  let returned: unknown;
  try {
    returned = await withDeadline(
      (deadline) => {
        draft = new Draft(site, hook, values, deadline);
        return enter(
          { plugin: hook.plugin, hook: hook.name },
          () => hook.call(draft.context as never),
          site.ids,
        );
      },
      { signal, ms },
    );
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

/** A writable field is copied when first read, so a hook pays only for what it opens. */
class Draft implements ContextSource {
  readonly context: object = contextOf(this);
  readonly #hook: BoundHook;
  readonly #site: HookSite;
  readonly #values: Values;
  readonly deadline: Deadline;
  #opened: Map<string, unknown> | undefined;
  /** Of the one field that holds messages. */
  #copies: Copies | undefined;
  #logger: Logger | undefined;

  constructor(site: HookSite, hook: BoundHook, values: object, deadline: Deadline) {
    this.#hook = hook;
    this.#site = site;
    this.#values = values as Values;
    this.deadline = deadline;
  }

  keys(): string[] {
    return [...Object.keys(this.#values), ...STAMPED];
  }

  read(key: string): unknown {
    if (this.#opened?.has(key)) return this.#opened.get(key);
    const value = this.#values[key];
    if (value === undefined) return this.#stamped(key);
    const rule = this.#hook.rules.get(key);
    if (typeof value !== "object" || value === null || !rule) return value;
    const copy = rule === messages ? this.#thawMessages(value as Message[]) : thaw(value);
    this.write(key, copy);
    return copy;
  }

  /** A write to a readonly field has no effect. */
  write(key: string, value: unknown): void {
    if (!this.#hook.rules.has(key)) return;
    this.#opened ??= new Map();
    this.#opened.set(key, value);
  }

  reveal(): HookDraft {
    return { values: this.#values, writable: [...this.#hook.rules.keys()] };
  }

  /** What `console.log` shows. Node finds this on the proxy's target, and calls it on the proxy. */
  [Symbol.for("nodejs.util.inspect.custom")](): object {
    return { ...this };
  }

  commit(returned: unknown): readonly HookChange[] {
    if (typeof returned === "object" && returned !== null && returned !== this.context) {
      for (const key of this.#hook.rules.keys()) {
        if (Object.hasOwn(returned, key)) this.write(key, (returned as Values)[key]);
      }
    }
    if (!this.#opened) return NONE;
    const changes: HookChange[] = [];
    for (const [field, draft] of this.#opened) {
      const rule = this.#hook.rules.get(field);
      const before = this.#values[field];
      const after = within(field, () =>
        rule === messages
          ? sealMessages(draft, before as Message[], this.#copies)
          : rule?.(draft, before as never),
      );
      // Setting a latch that is already set still makes the plugin answerable for it.
      if (after !== before || (rule === latch && draft === true)) changes.push({ field, before, after });
    }
    return changes;
  }

  #thawMessages(sealed: readonly Message[]): Message[] {
    const { draft, copies } = thawMessages(sealed);
    this.#copies = copies;
    return draft;
  }

  #stamped(key: string): unknown {
    if (key === "host") return this.#hook.host;
    if (key === "signal") return this.deadline.signal;
    if (key === "broadcast") return this.#broadcast.bind(this);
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
