import { type Fingerprint, fingerprintOf, matches, renderBlock } from "./block.js";
import type { Connection } from "./connection.js";
import { audienceKey } from "./knowledge.js";
import { isOwnerGone } from "./storage.js";
import { askOf, digest } from "./text.js";
import type { Audience, ContextBlockStore, ContextPin } from "./types.js";

const MAX_QUERY_CHARS = 400;

type PinningParts = Connection & { readonly blocks: ContextBlockStore };

/** What a conversation's pin was fetched for. */
type Terms = {
  readonly audience: string;
  readonly version: string | null;
  readonly fetchedAtMs: number;
  /** Sent again on each refresh: the server echoes it and scores by it, so a new one changes the bytes. */
  readonly query: string;
  readonly fingerprint: Fingerprint | null;
  /** The model of the call that last asked for a fetch, where the caller names it. */
  readonly model: string;
};

interface Ask {
  readonly query: string;
  readonly firstFetch: boolean;
  readonly model?: string;
  /** Asked once the server has answered. If false, nothing changes. */
  isStillWanted?(): Promise<boolean>;
}

export function termsKey(conversationKey: string): string {
  return `terms/${digest(conversationKey)}`;
}

/** One conversation's pin. A failing store costs a fetch, never the block. */
export class Pinning {
  pin: ContextPin | null = null;
  /** Null if the conversation has never asked for a block as this audience. */
  terms: Terms | null = null;
  readonly #audienceDigest: string;

  constructor(
    readonly parts: PinningParts,
    private readonly conversationKey: string,
    private readonly audience: Audience,
  ) {
    this.#audienceDigest = digest(audienceKey(audience));
  }

  /** Reads the pin back, unless it was for another audience. A caller that tracks it gives its `claim`. */
  async load(claim?: { version: string | null; fetchedAtMs: number }): Promise<void> {
    await this.#guarded(async ({ storage, blocks }) => {
      const terms = (await storage.get(termsKey(this.conversationKey)))?.value as Terms | undefined;
      if (terms && terms.audience !== this.#audienceDigest) return;
      this.terms = terms ?? null;
      const wanted = claim ?? terms;
      if (!wanted?.version || (terms && terms.version !== wanted.version)) return;
      const stored = await blocks.get(wanted.version);
      this.pin = stored && { ...stored, fetchedAtMs: wanted.fetchedAtMs };
      if (this.pin && !terms) await this.#save({});
    });
  }

  get isStale(): boolean {
    const { maxStalenessMs } = this.parts.settings;
    return !this.pin || (maxStalenessMs > 0 && Date.now() - this.pin.fetchedAtMs > maxStalenessMs);
  }

  /** A failure keeps the pin and its time; a refusal drops it. */
  async refresh(ask: Ask): Promise<void> {
    const { knowledge, settings } = this.parts;
    const old = this.pin;
    const query = (old && this.terms?.query) || askOf(settings.redact(ask.query), MAX_QUERY_CHARS);
    const fetched = await knowledge.fetch(this.audience, query, ask.firstFetch && !old);
    if (ask.isStillWanted && !(await ask.isStillWanted())) return;

    const model = ask.model ?? "";
    if (fetched === "failed") {
      if (this.terms?.model !== model) await this.#save({ model });
    } else if (fetched === "denied") {
      this.pin = null;
      if (this.terms?.version !== null || this.terms.model !== model) await this.#save({ model });
    } else {
      const known = this.terms?.fingerprint;
      const isSame = old && known && matches(fetched, known);
      const block = isSame ? old.block : renderBlock(fetched, settings.maxBlockChars);
      this.pin = { version: digest(block), block, fetchedAtMs: Date.now() };
      await this.#save({ model, query, fingerprint: isSame ? known : fingerprintOf(fetched) }, true);
    }
  }

  async #save(change: Partial<Terms>, isFetched = false): Promise<void> {
    const { pin, conversationKey } = this;
    const isNewlyPinned = isFetched || !this.terms;
    const terms: Terms = {
      ...(this.terms ?? { audience: this.#audienceDigest, query: "", fingerprint: null, model: "" }),
      ...change,
      version: pin?.version ?? null,
      fetchedAtMs: pin?.fetchedAtMs ?? 0,
    };
    this.terms = terms;
    await this.#guarded(async ({ storage, blocks }) => {
      await storage.write([{ key: termsKey(conversationKey), value: terms }]);
      if (pin && isNewlyPinned) await blocks.put(this.audience.scope, pin, conversationKey);
    });
  }

  async #guarded(work: (parts: PinningParts) => Promise<void>): Promise<void> {
    try {
      await work(this.parts);
    } catch (error) {
      if (!isOwnerGone(error)) this.parts.warn("A pin could not be read or stored", error);
    }
  }
}
