import { AsyncLocalStorage } from "node:async_hooks";
import type { ElicitRequestParams, ElicitResult } from "@modelcontextprotocol/client";
import { isWebUrl } from "./credentials.js";

/** How long a server may go on with a call that was cancelled. */
const LINGER_MS = 60_000;

/** A tool call, as its session knows it. */
export interface Call {
  readonly signal: AbortSignal;
  /** The same only for calls of one person. */
  readonly user: string;
  onOutput(text: string): void;
  ask(question: ElicitRequestParams): Promise<ElicitResult>;
}

const current = new AsyncLocalStorage<{ calls: OpenCalls; call: Call }>();

/** The calls under way in one session. It takes each of the server's questions to the call that caused it. */
export class OpenCalls {
  readonly #open = new Map<Call, Promise<unknown>>();
  readonly #asking = new Set<Call>();
  readonly #cancelled = new Set<Call>();

  async run<Result>(call: Call, send: () => Promise<Result>): Promise<Result> {
    const result = current.run({ calls: this, call }, send);
    this.#open.set(call, result);
    try {
      return await result;
    } finally {
      this.#open.delete(call);
      if (call.signal.aborted) {
        this.#cancelled.add(call);
        setTimeout(() => this.#cancelled.delete(call), LINGER_MS).unref();
      }
    }
  }

  settled(): Promise<unknown> {
    return Promise.allSettled(this.#open.values());
  }

  /** A call that waits for an answer is not given another question, until the server gives up. */
  async ask(
    question: ElicitRequestParams,
    givenUp?: AbortSignal,
    call: Call | undefined = this.#cause(),
  ): Promise<ElicitResult> {
    if (!call)
      throw new Error("The client cannot tell which call this question belongs to, so nobody was asked.");
    if (question.mode === "url" && !isWebUrl(question.url)) throw new Error("The link is not a web address.");
    this.#asking.add(call);
    givenUp?.addEventListener("abort", () => this.#asking.delete(call));
    return call.ask(question).finally(() => this.#asking.delete(call));
  }

  /**
   * A question on a call's own stream comes in that call's async context. Any other names no call, so it is asked
   * only if every call that could have caused it is one person's.
   */
  #cause(): Call | undefined {
    const own = current.getStore();
    if (own?.calls === this) return this.#open.has(own.call) ? own.call : undefined;
    const [call, ...others] = [...this.#open.keys()].filter((each) => !this.#asking.has(each));
    const mayBeAnothers = [...this.#open.keys(), ...this.#cancelled].some(({ user }) => user !== call?.user);
    return others.length > 0 || mayBeAnothers ? undefined : call;
  }
}
