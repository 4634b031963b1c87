import type { PluginLogger } from "@vellumai/plugin-api";
import { LRUCache } from "lru-cache";
import type { Call, HookArgument } from "./call.js";
import { decode, type Encoded, encode } from "./codec.js";
import type { Connection } from "./connection.js";
import { sizeOf } from "./plain.js";
import { MAX_MESSAGE_BYTES, NO_CALL, type Outcome, type ToParent } from "./protocol.js";
import type { HostFunction } from "./references.js";
import { StoreReplay } from "./store-replay.js";

type Request = ToParent & { type: "request" };
type Owner = Pick<Call, "origin" | "asyncContext">;

const MAX_PENDING = 10_000;
const LEVELS: readonly unknown[] = ["debug", "info", "warn", "error"];

/** Serves what one process asks of the host, each request in the async context of the call that it came from. */
export class HostRequests {
  /** The tools that it gave to `host.tools.add`. */
  readonly addedTools: Set<string> = new Set();
  /** Calls that are over, but whose timers and promises may not be. The child says when to forget each. */
  readonly #owners = new LRUCache<number, Owner>({ maxSize: 200_000, sizeCalculation: () => 1 });
  /** For a hook that reads a field for the first time after it has settled. */
  readonly #contexts = new LRUCache<number, HookArgument>({ max: 500, ttl: 60_000, ttlAutopurge: true });
  readonly #pending = new Map<number, AbortController>();
  /** A function that the host returns undoes something, as `subscribe`'s does. */
  readonly #undos = new Set<() => void>();
  #subscribed = 0;

  constructor(private readonly connection: Connection) {}

  /** Undefined for a call that was moved to another process, and so may do nothing more in this one. */
  #ownerOf(id: number): Owner | undefined {
    if (id === NO_CALL) return { origin: {}, asyncContext: this.connection.supervisor.rootContext };
    return this.connection.sent.get(id)?.call ?? this.#owners.get(id);
  }

  /** Keeps what is needed to serve a call's code after the call is over. */
  retain(id: number, call: Call, lingers: boolean, isPartial: boolean): void {
    const { asyncContext, hook } = call;
    if (lingers) this.#owners.set(id, { origin: call.origin, asyncContext });
    if (hook && (lingers || isPartial)) this.#contexts.set(id, hook);
  }

  forget(id: number): void {
    this.#owners.delete(id);
    this.connection.references.functions.delete(id);
  }

  serve(request: Request): void {
    const { id, wait } = request;
    const settle = (outcome: Outcome): void => {
      this.#pending.delete(id);
      this.connection.child.send({ type: "settle", id, outcome });
    };
    const outcome = this.#run(request);
    if (outcome instanceof Promise) outcome.then(settle);
    else if (wait === "promise") settle(outcome);
    if (wait === "block") this.connection.child.answer(outcome instanceof Promise ? null : outcome);
  }

  abort(id: number, reason: Encoded): void {
    this.#pending.get(id)?.abort(decode(reason));
  }

  report({ owner, isRejection, thrown }: ToParent & { type: "fault" }): void {
    const cause = isRejection ? "unhandled_rejection" : "uncaught_exception";
    const call = this.#ownerOf(owner);
    call?.asyncContext.runInAsyncScope(() =>
      this.connection.supervisor.report(call.origin, cause, decode(thrown)),
    );
  }

  /** Takes back what the process had set up. */
  undo(): void {
    for (const undo of this.#undos) undo();
  }

  close(): void {
    this.undo();
    for (const controller of this.#pending.values()) controller.abort();
    this.#contexts.clear();
  }

  #run({ id, owner, target, args }: Request): Outcome | Promise<Outcome> {
    const { references, sent } = this.connection;
    const attempt = sent.get(owner);
    const returned = (value: unknown): Outcome => {
      if (sizeOf(value, MAX_MESSAGE_BYTES) <= MAX_MESSAGE_BYTES) return { value: references.encode(value) };
      throw new RangeError("The host's answer is over 64 MB. Ask for less at once, as with `limit`.");
    };
    const threw = (thrown: unknown): Outcome => ({ thrown: encode(thrown) });
    try {
      const { asyncContext } = this.#ownerOf(owner) ?? {};
      if (!asyncContext) throw new Error("This call is being run again in another process.");
      if (this.#pending.size >= MAX_PENDING || this.#pending.has(id)) {
        throw new RangeError(`A plugin can wait for at most ${MAX_PENDING} answers of the host at once.`);
      }
      const controller = new AbortController();
      const given = references.decode(args, attempt?.lent, controller);
      if (!Array.isArray(given)) throw new TypeError("Expected a list of arguments.");
      if (typeof target === "string")
        return { value: asyncContext.runInAsyncScope(() => this.#useContext(target, given)) };

      // A function of a call that is over, such as `onOutput`, does nothing.
      const work = references.functions.get(target);
      const value = work && asyncContext.runInAsyncScope(() => this.#apply(work, given, attempt?.call));
      if (value instanceof Promise) {
        this.#pending.set(id, controller);
        return value.then(returned).catch(threw);
      }
      if (attempt && typeof value === "object") attempt.lent = (attempt.lent ?? new Map()).set(id, value);
      return returned(value);
    } catch (thrown) {
      return threw(thrown);
    }
  }

  /** Only functions that must not take effect twice are named here. */
  #apply({ name, run }: HostFunction, args: unknown[], call: Call | undefined): unknown {
    const { isTemporary, supervisor } = this.connection;
    const { restrictions } = supervisor.launch;
    const isInit = call?.callee.hook === "init";
    const method = /^(?:store\.(\w+)|notify)$/.exec(name);
    if (method && call && !call.isPinned && !call.address.runsOnce) {
      call.replay ??= new StoreReplay();
      return call.replay.run(method[1] ?? name, args[0], () => run(...args));
    }
    if (restrictions && name.endsWith("callModel")) return run(restrictions.modelCall(args[0]));
    if (name === "subscribe" && isInit) return this.#subscribeOnce(() => run(...args) as () => void);
    if (isTemporary && (name === "tools.add" || (name === "tools.remove" && isInit))) return undefined;

    const value = run(...args);
    if (name === "tools.add") this.addedTools.add(Object(args[0]).name);
    if (typeof value !== "function") return value;
    const undo = (): void => void (this.#undos.delete(undo) && value());
    if (this.#undos.add(undo).size <= MAX_PENDING) return undo;
    undo();
    throw new RangeError(`A plugin can have at most ${MAX_PENDING} subscriptions.`);
  }

  #subscribeOnce(subscribe: () => () => void): () => void {
    const { subscriptions } = this.connection.supervisor;
    const at = this.#subscribed;
    subscriptions[at] ??= subscribe();
    this.#subscribed++;
    return () => {
      subscriptions[at]?.();
      subscriptions[at] = undefined;
    };
  }

  /** The members of a hook's context, which the child may keep after the hook has settled. */
  #useContext(member: string, [id, first, ...rest]: unknown[]): Encoded {
    const hook = this.connection.sent.get(id as number)?.call.hook ?? this.#contexts.get(id as number);
    if (member === "read") {
      if (hook?.keys.includes(first as string))
        return this.connection.references.encodeField(hook.read(first as string));
      throw new Error(
        `ctx.${first} is gone, since its hook ended long ago. Read it before the hook settles.`,
      );
    }
    if (member === "broadcast") (hook?.context.broadcast as (detail: unknown) => void)?.(first);
    if (member === "log" && LEVELS.includes(first)) {
      const logger = (hook ?? this.connection.supervisor.init)?.context.logger as PluginLogger | undefined;
      logger?.[first as keyof PluginLogger](...(rest as [string]));
    }
    return null;
  }
}
