import type { Completion } from "./contexts/tool.js";
import type { RuntimeEvent } from "./events.js";
import type { Json, JsonObject, Message } from "./messages.js";
import type { LLMCallSite, ModelProfileInfo, ModelSettings } from "./models.js";
import type { AgentLoopExitReason, RunScope } from "./runs.js";
import type { NotifyOptions } from "./suspensions.js";
import type { ToolDefinition, ToolInfo, ToolSpec } from "./tools.js";

/** The parts of a host that differ between tenants. */
export type TenantHost = Pick<Host, "store" | "turns" | "notify" | "cancelNotice">;

/**
 * What a plugin can ask of the runtime. A tenant's plugin sees only that tenant. For one of the operator's,
 * `store`, `turns` and notices are those of the tenant whose hook, tool or event set the calling code going.
 */
export interface Host {
  /** Names the tenant, or with null none, for work that is shared between tenants, such as a timer's. */
  tenant(tenantId: string | null): TenantHost;
  /** The configured models; the active one is first. */
  readonly profiles: readonly ModelProfileInfo[];
  /** Calls a model through the hooks of every plugin not already on the call stack. No tool runs. */
  callModel(call: PluginModelCall): Promise<Completion>;
  /** This plugin's durable keys, shared by every process on the same store. */
  readonly store: PluginStore;
  /**
   * The real paths of the files of every store that is open in the runtime's process; some may not exist yet.
   * A tool must never open one: they hold every user's data, and even a read drops the database's locks.
   */
  storeFiles(): Promise<readonly string[]>;
  /** Finished turns and deletions, in commit order across processes, skipping none. */
  turns(query?: TurnFeedQuery): Promise<TurnFeedPage>;
  /**
   * Listens to every conversation's events in this process, until the returned function is called. Naming
   * the `types` that you want spares the runtime a call for each delta.
   */
  subscribe(
    listener: (event: RuntimeEvent) => void,
    options?: { readonly types?: readonly RuntimeEvent["type"][] },
  ): () => void;
  /** Wakes a conversation with a hidden message, and resolves once that is stored. A subagent's goes to its root. */
  notify(conversationId: string, text: string, options?: NotifyOptions): Promise<{ readonly turnId: string }>;
  /** Withdraws a notice whose time has not come. False if there is none. */
  cancelNotice(conversationId: string, turnId: string): Promise<boolean>;
  /** This plugin's tools. A change applies from the next model call. */
  readonly tools: PluginTools;
}

/** A plugin's own model call. */
export interface PluginModelCall {
  /** Tells other plugins' hooks what the call is for. */
  callSite: LLMCallSite | null;
  /** The whole request; no conversation history is added. */
  messages: readonly Message[];
  /** None by default. */
  systemPrompt?: string | null;
  /** The active profile by default. */
  modelProfile?: string | null;
  /** Laid over the profile's settings. */
  settings?: ModelSettings;
  /** Offered to the model. Calls to them are returned, not run. */
  tools?: readonly ToolSpec[];
  /** Makes the call part of that run: it counts in the run's usage and is cancelled with it. */
  scope?: RunScope;
  /**
   * Runs `pre-model-call` alone and calls no model. The reply's `content` is that of the messages as a model
   * would have got them, so text that is bound for another service can pass the redactors first.
   */
  isDryRun?: boolean;
  /** Cancels the call. */
  signal?: AbortSignal;
}

/** Adds and removes a plugin's own tools. */
export interface PluginTools {
  /** Adds a tool, or replaces this plugin's tool of that name. Throws if it is invalid or another's. */
  add(tool: ToolDefinition): void;
  /** Removes this plugin's tool of that name, if there is one. */
  remove(name: string): void;
  /** Every tool in the runtime now, whoever provides it. During `init`, later plugins' tools are still to come. */
  list(): readonly ToolInfo[];
}

/** A durable key-value space. Keys are up to 1,024 bytes, with no NUL, and sort by their UTF-8 bytes. */
export interface PluginStore {
  /** The entry under that key, or undefined. */
  get(key: string): Promise<StoreEntry | undefined>;
  /** Entries in key order. */
  scan(query?: StoreScan): Promise<StoreEntry[]>;
  /**
   * Applies every write or none. Gives false if an `ifVersion` did not match. Rejects with the code
   * `owner_gone` if a write is tied to a conversation that does not exist or to an erased user.
   */
  write(batch: readonly (StoreWrite | StoreObjectWrite)[]): Promise<boolean>;
}

/** A stored value. */
export interface StoreEntry {
  readonly key: string;
  readonly value: Json;
  /** Opaque, and new on every write, even after a deletion. */
  readonly version: string;
}

/** Which entries to read. */
export interface StoreScan {
  /** Only keys that start with this. */
  prefix?: string;
  /** Only keys that come after this one, in the direction of the scan. */
  after?: string;
  /** The most entries to give; all by default. */
  limit?: number;
  /** Starts from the last key. */
  reverse?: boolean;
}

/** One change in a batch. */
export interface StoreWrite {
  key: string;
  /** The new value; `undefined` deletes the key. */
  value: Json | undefined;
  /** Requires the key to be at this version, or, if null, to be absent. */
  ifVersion?: string | null;
  /** Ties the key to a conversation: deleting that erases the key. */
  conversationId?: string;
  /** Ties the key to a user: erasing them erases the key. */
  userId?: string;
  /** Keeps the write from instruments, and so from other plugins and from tapes. It is not encrypted. */
  isSecret?: boolean;
}

/** A write whose value has an interface type, which TypeScript never takes for `Json`. It must still be plain data. */
export interface StoreObjectWrite extends Omit<StoreWrite, "value"> {
  value: object | undefined;
}

/** Which part of the feed to read. */
export interface TurnFeedQuery {
  userId?: string;
  conversationId?: string;
  /** A cursor from an earlier read; from the beginning if absent or null. */
  after?: string | null;
  /** Gives no entries, only the cursor that all later ones follow. */
  fromEnd?: boolean;
  /** The most entries to give; 500 by default. */
  limit?: number;
}

/** A stretch of the feed. */
export interface TurnFeedPage {
  /** Empty once the reader has caught up. */
  readonly entries: readonly TurnFeedEntry[];
  /** Where to go on from: the last entry's cursor, or `after` if there were none. */
  readonly cursor: string | null;
}

/** One fact in the feed. Minor releases add types. */
export type TurnFeedEntry =
  FinishedTurn | ConversationDeletion | ConversationRewind | ConversationsMove | UserErasure;

/** What every feed entry has. */
export interface BaseFeedEntry {
  /** Opaque. Pass it as `after` to read what follows this entry. */
  readonly cursor: string;
  /** When it happened, in epoch milliseconds. */
  readonly at: number;
}

/** A turn that ended for good, however it ended. Subagent turns are left out. Erased with its conversation. */
export interface FinishedTurn extends BaseFeedEntry {
  readonly type: "turn";
  readonly conversationId: string;
  readonly turnId: string;
  /** The conversation's owner. */
  readonly userId: string | null;
  readonly metadata: JsonObject;
  /** True if `userText` is a machine's signal and not the user's words. */
  readonly isHidden: boolean;
  readonly callSite: LLMCallSite | null;
  /** The user's message as the transcript has it, with nothing injected. Empty if a critical plugin did not get to vet it. */
  readonly userText: string;
  /** Set if the model got other text than `userText`: the message as hooks left it, or empty if it was never sent. */
  readonly sentText?: string;
  /** The text of all its replies, joined by blank lines. */
  readonly assistantText: string;
  /** The model of its last reply; null if there was none. */
  readonly model: string | null;
  /** The profile of its last reply; null if there was none. */
  readonly profile: string | null;
  readonly exitReason: AgentLoopExitReason;
}

/** A conversation was deleted, alone or by a clear-all. */
export interface ConversationDeletion extends BaseFeedEntry {
  readonly type: "conversation_deleted";
  /** The id that it had, which may be used again. */
  readonly conversationId: string;
}

/** Turns were undone. Their own entries are gone from the feed. */
export interface ConversationRewind extends BaseFeedEntry {
  readonly type: "conversation_rewound";
  readonly conversationId: string;
  /** The turns to forget. */
  readonly turnIds: readonly string[];
  /** Set if the turn had failed and is being resumed. It keeps its messages, and is published again when it ends. */
  readonly isResumed?: true;
}

/** `moveToTenants` took conversations, and the keys tied to them, out of the data that has no tenant. */
export interface ConversationsMove extends BaseFeedEntry {
  readonly type: "conversations_moved";
  /** Where they went. */
  readonly tenantId: string;
}

/**
 * A user was erased, and this took the place of all their entries. Their id is not kept, so only a read that
 * names them learns who it was.
 */
export interface UserErasure extends BaseFeedEntry {
  readonly type: "user_erased";
  /** The SHA-256, in hex, of the id of each conversation to forget. Absent from entries of earlier releases. */
  readonly conversationDigests?: readonly string[];
}
