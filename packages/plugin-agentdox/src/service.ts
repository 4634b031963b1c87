import type { Host, PreModelCallContext, RetrieveContext, RunScope, TurnContext } from "@vellumai/plugin-api";
import { type AudienceOptions, audienceOf } from "./audience.js";
import { createContextBlockStore } from "./block-store.js";
import { type Connection, connect } from "./connection.js";
import type { Settings } from "./options.js";
import { Outbox } from "./outbox.js";
import { Pinning } from "./pinning.js";
import { ofConversation, unlessGone, within } from "./storage.js";
import { digest } from "./text.js";
import { ownerOf, TurnFeed } from "./turn-feed.js";
import type { Audience } from "./types.js";
import type { Warn } from "./warnings.js";

interface Run {
  readonly audience: Audience;
  /** Loaded by the run's first call, so that later steps read nothing. */
  pinning?: Pinning;
}

/** The plugin, between `init` and `shutdown`. */
export class Service {
  readonly #runs = new Map<string, Run>();
  readonly #connection: Connection;
  readonly #feed: TurnFeed;
  readonly #outbox: Outbox | null;

  constructor(
    host: Host,
    private readonly tenantId: string | null,
    private readonly settings: Settings & AudienceOptions,
    private readonly warn: Warn,
  ) {
    // Processes that share a store but not a server must not send each other's turns.
    const storage = within(host.store, `${digest(new URL(settings.url).href.replace(/\/+$/, ""))}/`);
    this.#connection = connect(settings, warn, storage);
    this.#feed = new TurnFeed(host, this.#connection);
    this.#outbox = settings.recordTurns ? new Outbox(this.#connection, this.#feed) : null;
  }

  async start(): Promise<void> {
    if (!this.#outbox) return;
    await this.#feed.skipUnmarked().catch((error) => this.warn("Earlier turns could not be skipped", error));
  }

  async beginRun({ scope, isResumed }: TurnContext): Promise<void> {
    const audience = this.#audienceOf(scope);
    if (!audience) return;
    this.#runs.set(scope.runId, { audience });
    if (this.#outbox && scope.parentRunId === null) {
      await this.#feed.mark(scope, audience, isResumed).catch(unlessGone);
    }
  }

  async blockFor({ scope }: PreModelCallContext): Promise<string | undefined> {
    const run = this.#runs.get(scope.runId);
    if (!run) return undefined;
    run.pinning ??= await this.#loadPin(scope, run.audience);
    return run.pinning.pin?.block;
  }

  /** Fetches the block if that is due. True if it changed. */
  async refresh(ctx: RetrieveContext): Promise<boolean> {
    const pinning = this.#runs.get(ctx.scope.runId)?.pinning;
    if (!pinning) return false;
    const before = pinning.pin?.block;
    // Otherwise the bytes hold, even stale or absent: a change in a tool loop would void its cache.
    if (pinning.terms?.model !== ctx.model || ctx.isFailover || (ctx.isFirstCall && pinning.isStale)) {
      await refresh(pinning, ctx).catch(unlessGone);
    }
    return pinning.pin?.block !== before;
  }

  endRun({ scope }: TurnContext): void {
    if (this.#runs.delete(scope.runId)) void this.#outbox?.look();
  }

  async close(): Promise<void> {
    await this.#outbox?.flush("promising");
    this.#connection.client.close();
    await this.#outbox?.close();
  }

  #audienceOf({ tenantId, conversationId, userId, metadata }: RunScope): Audience | null {
    try {
      // Recorded turns come back to the model, so tenants must not share a scope.
      if (tenantId !== this.tenantId)
        throw new Error("it is a tenant's. Give each its own agentdox in `tenantPlugins`.");
      return audienceOf(this.settings, { conversationId, userId, metadata });
    } catch (error) {
      this.warn("A conversation runs without project knowledge, and is not recorded", error);
      return null;
    }
  }

  async #loadPin(scope: RunScope, audience: Audience): Promise<Pinning> {
    const storage = ofConversation(this.#connection.storage, scope.conversationId, ownerOf(scope));
    const parts = { ...this.#connection, storage, blocks: createContextBlockStore(storage) };
    const pinning = new Pinning(parts, scope.conversationId, audience);
    await pinning.load();
    return pinning;
  }
}

async function refresh(pinning: Pinning, { scope, model, prompt: query }: RetrieveContext): Promise<void> {
  const { storage, blocks } = pinning.parts;
  const before = pinning.pin;
  // Deleting the conversation erases this key, so a slow reply cannot join a new one of the same id.
  await storage.write([{ key: "fetcher", value: scope.runId }]);
  const isStillWanted = async (): Promise<boolean> => (await storage.get("fetcher"))?.value === scope.runId;
  await pinning.refresh({ query, firstFetch: !before, model, isStillWanted });
  if (pinning.pin && before?.version !== pinning.pin.version) await blocks.prune(0);
}
