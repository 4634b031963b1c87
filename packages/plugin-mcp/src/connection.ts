import type { Tool } from "@modelcontextprotocol/client";
import type { ToolExecutionResult } from "@vellumai/plugin-api";
import { type Credentials, SignInNeeded } from "./credentials.js";
import type { Call } from "./open-calls.js";
import { failure } from "./result.js";
import type { Server } from "./server.js";
import { type Listing, Session } from "./session.js";
import { SIGN_IN } from "./tools.js";

const MAX_RETRY_DELAY_MS = 5 * 60_000;
/** A session that ends sooner than this counts as a failure, so a crash loop slows down. */
const STABLE_MS = 30_000;

/** Keeps one owner connected to one server, and its tools on offer for as long as it is. */
export class Connection {
  /** Set while the server will not open a session without sign-in. */
  refusal: SignInNeeded | undefined;
  /** Why there is no session, if there is none. */
  problem: string | undefined;
  listing: Listing = { tools: [] };
  /** The last tools that the server itself gave. */
  #listed: readonly Tool[] | undefined;
  #session: Session | undefined;
  /** The open session, or null while the server is down. */
  #ready: Promise<Session | null> = Promise.resolve(null);
  #signInId: string | null | undefined;
  #failures = 0;
  #openedAt = 0;
  #triedAt = 0;
  #retry: NodeJS.Timeout | undefined;
  #calls = 0;
  #isClosed = false;

  constructor(
    private readonly server: Server,
    readonly credentials: Credentials | undefined,
    private readonly root: string | undefined,
  ) {}

  get isBusy(): boolean {
    return this.#calls > 0;
  }

  /** Connects the first time, and again after a sign-in or a sign-out, since a session may remember who opened it. */
  async open(): Promise<Session | null> {
    const signInId = (await this.credentials?.signInId()) ?? null;
    // A refusal may have been the server's own passing fault.
    if (signInId !== this.#signInId || (this.refusal && performance.now() - this.#triedAt > STABLE_MS)) {
      [this.#signInId, this.#triedAt] = [signInId, performance.now()];
      this.#ready = this.#ready.then(() => this.#connect());
    }
    return this.#ready;
  }

  async call(
    tool: string,
    input: Readonly<Record<string, unknown>>,
    call: Call,
  ): Promise<ToolExecutionResult> {
    const attempt = async (): Promise<ToolExecutionResult | null | undefined> => {
      const session = await this.#ready;
      if (this.refusal) throw this.refusal;
      const isSignIn = tool === SIGN_IN.name && !this.listing.tools.some(({ name }) => name === tool);
      return session && isSignIn
        ? { content: "Signed in. Its tools are now yours." }
        : session?.call(tool, input, call);
    };
    this.#calls++;
    try {
      const result = (await attempt()) ?? (await attempt());
      return result ?? failure(`The MCP server "${this.server.name}" is unavailable. The call did not run.`);
    } finally {
      this.#calls--;
    }
  }

  /** Lets a process that cannot list the tools finish a call that waits for sign-in. */
  async keepTools(): Promise<void> {
    if (this.#listed) await this.credentials?.vault?.put("tools", this.#listed);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#retry);
    if (!this.server.closing.aborted) this.server.offer.withdraw(this);
    await Promise.allSettled([this.#session?.close(), this.credentials?.renewing]);
  }

  async #connect(): Promise<Session | null> {
    if (this.#isClosed) return null;
    clearTimeout(this.#retry);
    this.#session?.retire();
    const session = new Session(this.server, this.credentials, this.root, {
      onListing: (listing) => {
        this.#listed = listing.tools;
        this.#publish(listing);
      },
      onLost: (wasForgotten) => this.#onLost(wasForgotten),
    });
    this.#session = session;
    try {
      await session.open();
      [this.refusal, this.problem, this.#openedAt] = [undefined, undefined, performance.now()];
      return session;
    } catch (error) {
      const wasRefused = this.refusal !== undefined;
      this.problem = (error as Error).message;
      this.refusal = error instanceof SignInNeeded ? error : undefined;
      return this.refusal ? this.#awaitSignIn(wasRefused) : this.#backOff(this.problem);
    }
  }

  #publish(listing: Listing): void {
    this.listing = listing;
    if (!this.#isClosed) this.server.offer.update(this, this.server, listing);
  }

  async #awaitSignIn(wasRefused: boolean): Promise<null> {
    const { redirectUrl, signInAdvice } = this.server;
    const kept = await this.credentials?.vault?.get<Tool[]>("tools").catch(() => undefined);
    this.#publish({ tools: redirectUrl ? [SIGN_IN, ...(kept?.value ?? [])] : [] });
    if (!redirectUrl && !wasRefused && this.credentials?.vault)
      this.server.log(`needs sign-in. ${signInAdvice}`);
    return null;
  }

  /** The first loss keeps the tools in place, so a quick restart changes no request. */
  #onLost(wasForgotten: boolean): void {
    // If it was forgotten, the server itself is up, as it said so, and only a request can lead here again.
    if (!wasForgotten) {
      if (performance.now() - this.#openedAt > STABLE_MS) this.#failures = 0;
      if (this.#failures > 0) {
        this.#ready = Promise.resolve(this.#backOff("it keeps closing the connection"));
        return;
      }
      this.#failures++;
      this.server.log("was lost; connecting again.");
    }
    this.#ready = this.#connect();
  }

  #backOff(reason: string): null {
    if (this.#isClosed) return null;
    this.#publish({ tools: [] });
    // One warning is enough for an outage.
    const level = this.#retry && this.#openedAt === 0 ? "debug" : "warn";
    this.server.log(`is unavailable, and so are its tools: ${reason}`, level);
    this.#openedAt = 0;
    const delay = Math.min(MAX_RETRY_DELAY_MS, this.server.retryDelayMs * 2 ** this.#failures++);
    this.#retry = setTimeout(() => {
      this.#ready = this.#connect();
    }, delay).unref();
    return null;
  }
}
