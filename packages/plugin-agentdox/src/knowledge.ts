import { type Client, failedAs, type Slice } from "./client.js";
import { retryDelay, type Settings } from "./options.js";
import type { Audience } from "./types.js";
import type { Warn } from "./warnings.js";

/** `denied`: the token may no longer read some of what was asked for. `failed`: nothing was learnt. */
export type Fetched = Slice | "denied" | "failed";

/** A member with no messages. Naming them removes the one message that `sessionLimit: 0` still gives. */
const NOBODY = "(nobody)";
/** With a query, the server fills any larger allowance with matches from every member. */
const MAX_MESSAGES_BESIDE_QUERY = 2;

/** Fetches knowledge. The snapshot is never used: it lacks the layers and has every member's messages. */
export class Knowledge {
  readonly #inFlight = new Map<string, Promise<Fetched>>();
  /** Set while the server is down. Callers then get `failed` at once, and only the probe waits. */
  #probe: NodeJS.Timeout | undefined;
  #failures = 0;

  constructor(
    private readonly client: Client,
    private readonly settings: Settings,
    private readonly warn: Warn,
  ) {}

  /** Takes one timeout at most, however many requests it needs. Identical fetches share them. */
  async fetch(audience: Audience, query: string, wantsMessages: boolean): Promise<Fetched> {
    if (this.#probe || this.client.isClosed) return "failed";
    const key = JSON.stringify([audienceKey(audience), query, wantsMessages]);
    const fetching =
      this.#inFlight.get(key) ??
      this.#fetchReadableLayers(audience, query, wantsMessages).finally(() => this.#inFlight.delete(key));
    this.#inFlight.set(key, fetching);
    return fetching;
  }

  async #fetchReadableLayers(audience: Audience, query: string, wantsMessages: boolean): Promise<Fetched> {
    const deadline = Date.now() + this.settings.timeoutMs;
    let refusal: unknown;
    for (const narrowed of layerChoices(audience)) {
      try {
        const slice = await this.#assemble(narrowed, query, wantsMessages, deadline);
        this.#failures = 0;
        if (refusal) this.warn("A group or personal layer was left out", refusal);
        if (slice.prompt.trim() !== "") return slice;
        return refusal ? "denied" : "failed";
      } catch (error) {
        if (failedAs(error, 401, 403)) refusal = error;
        if (failedAs(error, 403)) continue;
        if (isOutage(error)) this.#probeLater(audience.scope);
        if (refusal) break;
        this.warn("Project knowledge could not be fetched", error);
        return "failed";
      }
    }
    this.warn("Project knowledge was withheld", refusal);
    return "denied";
  }

  async #assemble(
    audience: Audience,
    query: string,
    wantsMessages: boolean,
    deadline: number,
  ): Promise<Slice> {
    const { scope, group, personal, user } = audience;
    const { memoryLimit, docsLimit, briefChars } = this.settings;
    const wanted = wantsMessages && user ? this.settings.sessionLimit : 0;
    const sessionLimit = query ? Math.min(wanted, MAX_MESSAGES_BESIDE_QUERY) : wanted;
    const member = sessionLimit > 0 ? user : NOBODY;
    const layers = { ...(group && { group }), ...(personal && { personal }) };
    const limits = { memoryLimit, docsLimit, briefChars, sessionLimit };
    const request = { scope, query, ...limits, user: member, ...layers };

    const slice = await this.client.assemble(request, deadline);
    if (slice.sessionMessages.every(({ refs }) => refs?.includes(`user:${member}`))) return slice;
    // A server before 0.3 ignores `user`, and leaves messages out only when there is no query.
    if (query || sessionLimit > 0) return this.#assemble(audience, "", false, deadline);
    throw new Error("the reply has messages of other members");
  }

  #probeLater(scope: string): void {
    if (this.#probe || this.client.isClosed) return;
    const probe = async (): Promise<void> => {
      const request = { scope, memoryLimit: 0, docsLimit: 0, sessionLimit: 0 };
      const deadline = Date.now() + this.settings.timeoutMs;
      const isDown = await this.client.assemble(request, deadline).then(() => false, isOutage);
      this.#probe = undefined;
      if (isDown) this.#probeLater(scope);
    };
    this.#probe = setTimeout(probe, retryDelay(this.settings, ++this.#failures)).unref();
  }
}

export function audienceKey({ scope, group, personal, user }: Audience): string {
  return JSON.stringify([scope, group || "", personal || "", user || ""]);
}

/** A 403 does not say which scope it is about, so the optional layers are dropped in turn. */
function layerChoices(audience: Audience): Audience[] {
  const { group, personal } = audience;
  const choices = [audience];
  if (group && personal) choices.push({ ...audience, group: "" }, { ...audience, personal: "" });
  if (group || personal) choices.push({ ...audience, group: "", personal: "" });
  return choices;
}

/** A plain 500 may come of one query, so it does not hold other conversations back. */
function isOutage(error: unknown): boolean {
  return failedAs(error, "unreachable", "silent", 429, 502, 503, 504);
}
