/** A block of project knowledge that a conversation keeps using. */
export interface ContextPin {
  /** The first 32 hex digits of the block's SHA-256. */
  version: string;
  /** Wrapped and escaped, ready to append to a system prompt. */
  block: string;
  /** When the server last confirmed it for this conversation, in epoch milliseconds. */
  fetchedAtMs: number;
}

/** Whose knowledge is wanted. An empty string means none. */
export interface Audience {
  /** The project. */
  scope: string;
  /** A scope that the project's team shares. */
  group: string;
  /** The member's own scope. */
  personal: string;
  /** The member. Only their recorded messages are ever shown. */
  user: string;
}

/** What `resolve` needs to know of one model call. */
export interface ContextResolveInput extends Audience {
  conversationKey: string;
  /** From the pin that the conversation was last given; null if it has none. */
  pinnedVersion: string | null;
  pinnedFetchedAtMs: number;
  /** The call goes to another model than the last did, so its cache is cold anyway. */
  modelSwitching: boolean;
  /** The call is a failover. */
  retrying: boolean;
  /** What the user asked. A conversation's first query ranks all its later fetches too. */
  query: string;
  /** Also asks for the member's latest recorded messages. */
  firstFetch: boolean;
}

/** A turn, or one reply within it. */
export interface TurnRecord {
  scope: string;
  conversationKey: string;
  /** The member; empty for none. */
  harnessId: string;
  /** Names the agentdox session if this turn opens one. */
  title: string;
  userText: string;
  assistantText: string;
  /** The model that answered. */
  slug: string;
  /** Its profile's key. */
  tier: string;
  /** False buffers `assistantText` as a fragment of a turn that goes on. */
  turnEnded: boolean;
}

/** Reads project knowledge from agentdox and writes turns back. */
export interface ContextBridge {
  /** False without a URL and a token; every method then does nothing. */
  readonly enabled: boolean;
  /** The block for this call, or null. It never throws, and waits for the server one timeout at most. */
  resolve(input: ContextResolveInput): Promise<ContextPin | null>;
  /** Returns at once. The turn is sent in the background, and retried until it arrives. */
  recordTurn(record: TurnRecord): void;
  /** Waits until the queue is sent, for `flushTimeoutMs` at most. It never rejects. */
  flush(): Promise<void>;
  /** Removes the blocks of at least that age that no conversation pins, and gives their number. */
  pruneBlocks(maxAgeMs: number): Promise<number>;
  /** Drops a conversation's pin, session binding and unsent turns. */
  forget(conversationKey: string): Promise<void>;
  /** Stops at once. What `storage` has queued is left for the next bridge. */
  close(): void;
}

/** Blocks by their version, the conversations that pin them, and each conversation's session. */
export interface ContextBlockStore {
  get(version: string): Promise<ContextPin | null>;
  /** With a `conversationKey`, the block also replaces that conversation's pin. */
  put(scope: string, pin: ContextPin, conversationKey?: string): Promise<void>;
  sessionFor(conversationKey: string): Promise<string | null>;
  bindSession(conversationKey: string, scope: string, sessionId: string): Promise<void>;
  /** Removes blocks of at least that age and gives their number. A pinned block stays, however old. */
  prune(maxAgeMs: number): Promise<number>;
  /** Drops a conversation's pin and session binding. */
  forget?(conversationKey: string): Promise<void>;
}
