import { headOf } from "../log/blocks.js";
import type { HookValues } from "./definitions.js";
import { dispatch } from "./dispatch.js";
import type { HookSite } from "./pipeline.js";

interface TextStream {
  readonly site: HookSite;
  readonly name: "model-text" | "tool-output";
  /** The hook's other fields. */
  readonly fields: object;
  /** Gets the text that the last plugin lets through. */
  readonly show?: (text: string) => void;
  /** Called if a critical plugin fails while text streams. */
  readonly onFailure?: () => void;
  /** What each plugin held when an earlier part of the same text ended. */
  readonly held?: readonly string[];
}

/** A chain on one stream of text. Each plugin gets what it held back, then what the one before it let through. */
export class HoldBack {
  failure: unknown;
  /** What each plugin holds now, in the order of the chain. */
  readonly held: string[];
  readonly #stream: TextStream;
  readonly #queue: (string | (() => void))[] = [];
  readonly #logged = new Set<string>();
  #draining: Promise<void> | undefined;
  /** The first half of a character whose second half has yet to arrive. */
  #half = "";
  /** How long to join text for. It is 0 unless a call is a round trip, and while no text has been shown. */
  #joinMs = 0;
  #writtenAt = 0;
  #followsPause = false;
  #isSettling = false;
  #wake: (() => void) | undefined;

  constructor(stream: TextStream) {
    this.#stream = stream;
    this.held = [...(stream.held ?? [])];
  }

  get isBusy(): boolean {
    return this.#draining !== undefined;
  }

  /** Text that arrives while the chain is busy is joined. A function is called at its place in the text. */
  write(item: string | (() => void)): void {
    if (this.failure) return;
    const isJoined = typeof item === "string" && typeof this.#queue.at(-1) === "string";
    this.#queue.push(isJoined ? `${this.#queue.pop()}${item}` : item);
    if (typeof item === "string") this.#notePause();
    this.#draining ??= this.#drain();
  }

  /** Waits for all that was written. Throws if a critical plugin failed. */
  async settle(): Promise<void> {
    this.#isSettling = true;
    this.#wake?.();
    await this.#draining;
    if (this.failure) throw this.failure;
  }

  /** After `settle`: passes the last of the text, and gives what comes out. A final call holds nothing back. */
  end(rest: string, isFinal: boolean): Promise<string> {
    return this.#pass(this.#half + rest, isFinal);
  }

  /** Text that comes after a pause need not wait: its model is slow, or its provider has joined it already. */
  #notePause(): void {
    const now = performance.now();
    this.#followsPause = this.#joinMs > 0 && now - this.#writtenAt >= this.#joinMs / 2;
    if (this.#followsPause) this.#wake?.();
    this.#writtenAt = now;
  }

  async #drain(): Promise<void> {
    const { site, name, show, onFailure } = this.#stream;
    const { chains, services } = site.pipeline;
    try {
      // Lets the other pieces of the same network packet join the first.
      await Promise.resolve();
      for (let item = this.#queue.shift(); item !== undefined; item = this.#queue.shift()) {
        if (typeof item === "function") {
          item();
          continue;
        }
        const text = this.#half + item;
        this.#half = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
        const passed = await this.#pass(text.slice(0, text.length - this.#half.length), false);
        show?.(passed);
        if (passed && chains[name].some((hook) => hook.isRemote)) this.#joinMs = services.limits.textJoinMs;
        if (this.#joinMs > 0 && !this.#followsPause && !this.#isSettling) await this.#nextTick();
      }
    } catch (thrown) {
      this.failure = thrown;
      onFailure?.();
    }
    this.#draining = undefined;
  }

  /** All streams go on together, so their calls share one write to a plugin's process. */
  #nextTick(): Promise<void> {
    return new Promise((wake) => {
      this.#wake = wake;
      sharedTick(this.#joinMs).push(wake);
    });
  }

  async #pass(fresh: string, isFinal: boolean): Promise<string> {
    const { site, name, fields } = this.#stream;
    let passed = fresh.toWellFormed();
    for (const [index, hook] of site.pipeline.chains[name].entries()) {
      if (!passed && !isFinal) break;
      const given = { ...fields, text: (this.held[index] ?? "") + passed, hold: 0, isFinal };
      const options = { hooks: [hook], logged: this.#logged };
      const { values } = await dispatch(site, name, given as HookValues<typeof name>, options);
      passed = isFinal ? values.text : headOf(values.text, Math.max(0, values.text.length - values.hold));
      this.held[index] = values.text.slice(passed.length);
    }
    return passed;
  }
}

/** By interval, those who wait for its next tick. */
const waiting = new Map<number, (() => void)[]>();

/** Those who will be called within `ms`, in one turn of the event loop. */
function sharedTick(ms: number): (() => void)[] {
  const known = waiting.get(ms);
  if (known) return known;
  const group: (() => void)[] = [];
  waiting.set(ms, group);
  setTimeout(() => {
    waiting.delete(ms);
    for (const wake of group) wake();
  }, ms);
  return group;
}
