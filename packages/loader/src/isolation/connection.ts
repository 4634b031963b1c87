import type { AsyncResource } from "node:async_hooks";
import { PassThrough } from "node:stream";
import type { Deadline } from "@vellumai/runtime/stand-in";
import { BlockWatch, type WatchedCall } from "./block-watch.js";
import { Child, DEFAULT_MEMORY_MB, type Ending, type ProcessOptions } from "./child-process.js";
import { locate, type Packed, type Path, pack, type Reference, unpack } from "./codec.js";
import { History } from "./histories.js";
import {
  type Address,
  type Answer,
  NOBODY,
  type Outcome,
  type Owner,
  type StrayCause,
  type ToParent,
} from "./protocol.js";
import { SentHistories } from "./sent-histories.js";

/** One use of a plugin's function. */
export interface Invocation {
  readonly address: Address;
  readonly args: readonly unknown[];
  readonly entrant: Owner["entrant"];
  readonly deadline: Pick<Deadline, "signal" | "extend"> | undefined;
  /** The caller's async context, in which the host serves this call's requests. */
  readonly scope: AsyncResource;
}

/** Whoever a connection works for. */
export interface Client {
  /** The context that `init` got, if it has run. */
  readonly initContext: { readonly host?: object } | undefined;
  /** Gives the function that stands for one of the child's. */
  stub(address: Address, connection: Connection): (...args: unknown[]) => unknown;
  onFault(entrant: Owner["entrant"], cause: StrayCause, thrown: unknown): void;
}

/** What a call fails with if its process ends first. */
export class ProcessEnded extends Error {
  constructor(
    reason: string,
    /** `suspect` if no call under way was running when it ended. */
    readonly role: "culprit" | "bystander" | "suspect",
    readonly hadStarted: boolean,
  ) {
    const whose = role === "culprit" ? "" : ", which this call may not have caused";
    super(
      `The plugin's process ${reason}${whose}.${role !== "culprit" && hadStarted ? " It may have run." : ""}`,
    );
    this.stack = this.message;
  }
}

interface Call extends Invocation, WatchedCall {
  resolve(value: unknown): void;
  reject(thrown: unknown): void;
  /** What the host returned to it. Each comes back as the very same object. */
  readonly lent: Map<number, unknown>;
  /** Set once it has turned out to be a generator. */
  items?: PassThrough;
}

/** The calls to one process, and its requests of the host. */
export class Connection {
  /** Resolves to how it ended, and the call that was to blame. */
  readonly ended: Promise<{ reason: string; culprit: Invocation | undefined }>;
  /** The tools that it gave to `host.tools.add`. */
  readonly addedTools = new Set<string>();
  isOver = false;
  readonly #client: Client;
  readonly #child: Child;
  readonly #calls = new Map<number, Call>();
  /** Tools that were given up on. The runtime still wants to know when each ends, to keep others apart. */
  readonly #overdue = new Map<number, Call["resolve"]>();
  readonly #watch: BlockWatch;
  readonly #histories: SentHistories;
  /** Cancels the requests under way. */
  readonly #requests = new Map<number, AbortController>();
  /** A function that the host returns undoes something, as `subscribe`'s does. By the request's id. */
  readonly #undos = new Map<number, () => void>();
  readonly #unused = new FinalizationRegistry((id: string) => this.#forget([], [id]));
  #hasHost = false;
  #lastId = NOBODY;

  constructor(name: string, options: ProcessOptions, client: Client) {
    this.#client = client;
    this.#child = new Child(name, options, (message) => this.#receive(message));
    this.#watch = new BlockWatch(this.#child, this.#calls);
    const cacheChars = ((options.maxMemoryMb ?? DEFAULT_MEMORY_MB) * 2 ** 20) / 8;
    this.#histories = new SentHistories(cacheChars, (id) => this.#forget([id], []));
    this.ended = this.#child.ended.then((ending) => this.#end(ending));
  }

  call(invocation: Invocation): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const { address, args, entrant, deadline } = invocation;
      deadline?.signal.throwIfAborted();
      if (this.isOver) throw new ProcessEnded("had ended", "suspect", false);
      const id = ++this.#lastId;
      this.#child.send({ type: "call", owner: { id, entrant }, address, args: this.#pack(args, id) });
      const call: Call = { ...invocation, resolve, reject, lent: new Map(), isAbandoned: false };
      this.#calls.set(id, call);
      this.#watch.start();
      const abandon = (): void => {
        if (!this.#calls.has(id)) return;
        const { reason } = deadline?.signal ?? {};
        this.#child.send({ type: "abort", id, reason: pack(reason) });
        call.isAbandoned = true;
        if (entrant.tool) this.#overdue.set(id, call.resolve);
        else call.reject(reason);
      };
      deadline?.signal.addEventListener("abort", abandon, { once: true });
    });
  }

  stop(): Promise<void> {
    return this.#child.stop();
  }

  #receive(message: ToParent): void {
    if (message.type === "pong") this.#watch.onPong();
    else if (message.type === "fault")
      this.#client.onFault(message.entrant, message.cause, unpack(message.thrown));
    else if (message.type === "abort") this.#requests.get(message.id)?.abort(unpack(message.reason));
    else if (message.type === "request") {
      const scope = this.#calls.get(message.owner)?.scope;
      this.#child.answer(scope ? scope.runInAsyncScope(() => this.#serve(message)) : this.#serve(message));
    } else this.#advance(message);
  }

  #advance(message: ToParent & { type: "stream" | "item" | "settle" }): void {
    const call = this.#calls.get(message.id);
    if (message.type === "item") call?.items?.write([this.#unpack(message.value, call)]);
    else if (message.type === "stream") call && openStream(call);
    else {
      const { id, outcome } = message;
      if ("value" in outcome) call?.resolve(this.#unpack(outcome.value, call));
      else call?.reject(this.#unpack(outcome.thrown, call));
      this.#overdue.get(id)?.(undefined);
      this.#overdue.delete(id);
      this.#calls.delete(id);
    }
  }

  #serve({ id, owner, root, path, args }: ToParent & { type: "request" }): Answer {
    const call = this.#calls.get(owner);
    const controller = new AbortController();
    const gave = (value: unknown): Outcome => ({ value: this.#pack(value, -id) });
    const threw = (thrown: unknown): Outcome => ({ thrown: pack(thrown) });
    try {
      const given = this.#unpack(args, call, controller) as unknown[];
      const value = this.#hostFunction(root, path)?.(...given);
      if (root === NOBODY && path.join(".") === "tools.add") this.addedTools.add(Object(given[0]).name);
      if (typeof value === "function") this.#undos.set(-id, value as () => void);
      if (!(value instanceof Promise)) {
        call?.lent.set(id, value);
        return gave(value);
      }
      this.#requests.set(id, controller);
      value
        .then(gave)
        .catch(threw)
        .then((outcome) => {
          this.#requests.delete(id);
          this.#child.send({ type: "settle", id, outcome });
        });
      return null;
    } catch (thrown) {
      return threw(thrown);
    }
  }

  /** A context is let go when its call ends. After that, `init`'s stands in: a kept logger still writes. */
  #hostFunction(root: number, path: Path): ((...args: unknown[]) => unknown) | undefined {
    const undo = this.#undos.get(root);
    if (root < NOBODY) return this.#undos.delete(root) ? undo : undefined;
    const { initContext } = this.#client;
    const call = this.#calls.get(root);
    const [start, way] =
      root === NOBODY ? [initContext?.host, path] : call ? [call.args, path] : [initContext, path.slice(1)];
    const found = locate(start, way);
    return typeof found === "function" ? found.bind(locate(start, way.slice(0, -1))) : undefined;
  }

  #pack(root: unknown, id: number): Packed {
    return pack(root, (value, path): Reference | undefined => {
      if (typeof value === "function") return { kind: "host function", root: id, path };
      if (value instanceof History) return this.#histories.refer(value.messages);
      if (value instanceof AbortSignal) return { kind: "signal" };
      if (id === NOBODY || value !== this.#client.initContext?.host) return undefined;
      const first = this.#hasHost ? undefined : this.#pack(value, NOBODY);
      this.#hasHost = true;
      return { kind: "host", first };
    });
  }

  #unpack(packed: Packed, call: Call | undefined, controller?: AbortController): unknown {
    return unpack(packed, (reference) => {
      if (reference.kind === "lent") return call?.lent.get(reference.id);
      if (reference.kind === "signal") {
        if (reference.reason) controller?.abort(unpack(reference.reason));
        return controller?.signal;
      }
      if (reference.kind === "schema") {
        const input = (): unknown => {
          const json = unpack(reference.json);
          if (json instanceof Error) throw json;
          return json;
        };
        return { "~standard": { validate: this.#unpack(reference.validate, call), jsonSchema: { input } } };
      }
      if (reference.kind !== "plugin function") return undefined;
      const stub = this.#client.stub(reference, this);
      this.#unused.register(stub, reference.id);
      return stub;
    });
  }

  /** Waits, since the call that is being packed may still need a history that it has pushed out. */
  #forget(histories: number[], functions: string[]): void {
    queueMicrotask(() => this.isOver || this.#child.send({ type: "forget", histories, functions }));
  }

  #end({ reason, owner, lastStarted }: Ending): Awaited<Connection["ended"]> {
    this.isOver = true;
    const culprit = this.#calls.get(owner);
    for (const [id, call] of this.#calls) {
      const role = call === culprit ? "culprit" : culprit ? "bystander" : "suspect";
      call.reject(new ProcessEnded(reason, role, id <= lastStarted));
    }
    this.#calls.clear();
    for (const end of this.#overdue.values()) end(undefined);
    this.#histories.clear();
    for (const request of this.#requests.values()) request.abort();
    for (const undo of this.#undos.values()) undo();
    return { reason, culprit };
  }
}

/** Answers the call with a generator, which gives the child's items and then ends as the child's did. */
function openStream(call: Call): void {
  const items = new PassThrough({ objectMode: true });
  const { resolve } = call;
  const end = new Promise((...settle) => {
    [call.resolve, call.reject] = settle;
  }).finally(() => items.end());
  end.catch(() => {});
  call.items = items.on("error", () => {});
  resolve(
    (async function* () {
      for await (const [item] of items) yield item;
      return await end;
    })(),
  );
}
