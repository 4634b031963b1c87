import type {
  ContentBlock,
  HookName,
  Message,
  PrefixChangedEvent,
  RunIds,
  StoredEvent,
  Usage,
} from "@vellumai/plugin-api";
import type { TurnOptions } from "../store/store.js";
import type { PlacedMark } from "./lineage.js";
import type { Splice } from "./model-history.js";
import type { Mutable } from "./plain.js";
import { isQuote, storable, withoutText } from "./quotes.js";
import type { Deferral, Replaced, SpawnEntry, SuspendEntry, TurnProgress } from "./turn.js";

/** The stored format: the public events, and the private entries that give the model history. */
export type LogEntry = StoredEvent | (PrivateEntry & Stamp);
export type EntryOf<Type> = Extract<LogEntry, { readonly type: Type }>;

export interface Stamp extends RunIds {
  readonly seq: number;
  readonly at: number;
}

/** An entry before the journal stamps it. */
export type NewEntry = Unstamped<StoredEvent> | PrivateEntry;
type Unstamped<Entry> = Entry extends unknown ? Omit<Entry, keyof Stamp> : never;

type PrivateEntry =
  /** History that the embedder brought. `history` is set if it needed repair. */
  | { readonly type: "import"; readonly messages: readonly Message[]; readonly history?: readonly Message[] }
  | OpeningEntry
  /** The process that was running the turn died. */
  | { readonly type: "crashed" }
  /** The last turn had failed, and goes on. `prompt` is its message, if that had left the model history. */
  | { readonly type: "turn_reopened"; readonly prompt?: Message }
  /** `user-prompt-submit` has settled. */
  | { readonly type: "submitted" }
  /** `pre-model-call` changed the user's message in the turn's first request. */
  | { readonly type: "prompt_sent"; readonly text: string }
  /** One edit of the model history. `plugin` is null for the runtime's own. */
  | ({ readonly type: "splice"; readonly plugin: string | null; readonly hook: HookName | null } & Splice)
  | RequestEntry
  | ({ readonly type: "deferred" } & Deferral)
  | SpawnEntry
  | SuspendEntry
  /** A subagent's total so far. `steps` is the whole turn's. */
  | {
      readonly type: "subagent_usage";
      readonly callId: string;
      readonly usage: Usage;
      readonly steps?: number;
    }
  /** What goes with the next result, but must reach no event. */
  | { readonly type: "note"; readonly callId: string; readonly text: string | null; readonly yields: boolean }
  | ({ readonly type: "retained" } & Retained)
  /** Keeps a history that will not shrink from being summarised again before it has grown to `againAbove` tokens. */
  | { readonly type: "compaction_tried"; readonly againAbove: number }
  | CheckpointEntry;

/** The one change of state that is never stored, since it gives quotes their text. */
export interface QuotesRestored {
  readonly type: "quotes_restored";
  readonly wholes: ReadonlyMap<ContentBlock, ContentBlock>;
}

export interface OpeningEntry {
  readonly type: "turn_opened";
  readonly options: TurnOptions;
  readonly fingerprint?: string;
  readonly replaces?: Replaced;
}

/** A main request is going out. Fields that match the previous request's are left out. */
export interface RequestEntry
  extends Partial<Pick<SentRequest, "system" | "tools" | "overhead" | "overlay">> {
  readonly type: "request";
  /** The tools offered, if hooks removed some. */
  readonly offered?: readonly string[];
}

/** The whole state after a compaction, so that nothing before it need be read again. */
export interface CheckpointEntry {
  readonly type: "checkpoint";
  readonly history: readonly Message[];
  readonly marks: readonly PlacedMark[];
  readonly turn: TurnProgress | null;
  readonly sent: SentRequest | null;
  readonly tokenScale: number;
  readonly retained?: Retained;
}

/** The entry as it is stored, which is without the text of its quotes. */
export function storedForm(entry: LogEntry): LogEntry {
  if (entry.type === "tool_result" && isQuote(entry.result)) {
    return { ...entry, result: withoutText(entry.result) as typeof entry.result };
  }
  if (entry.type === "splice") {
    const insert = entry.insert.map((item) => (typeof item === "number" ? item : storable(item)));
    return { ...entry, insert };
  }
  return entry.type === "checkpoint" ? { ...entry, history: entry.history.map(storable) } : entry;
}

/** Each party's share in a system prompt or tool list: who, and the digest of the result so far. */
export type Shares = readonly (readonly [plugin: string | null, digest: string])[];

/** The part of a request that hooks changed for that call alone. */
interface Overlay {
  readonly plugin: string | null;
  /** The index of the first message that differs from the model history. */
  readonly at: number;
  /** Of every message from there on. */
  readonly digests: readonly string[];
}

/** Why a request does not extend the one before it. */
export interface PrefixChange extends Pick<PrefixChangedEvent, "plugin" | "cause"> {
  /** The first message that the cache no longer covers. */
  readonly at: number;
}

/** Enough of the previous main request to tell, even after a restart, whether the next one extends it. */
export interface SentRequest {
  readonly system: Shares;
  readonly tools: Shares;
  /** The estimated tokens that were not model history. */
  readonly overhead: number;
  /** The estimated tokens of the whole request. */
  readonly tokens: number;
  /** The length of the model history at the time. */
  readonly length: number;
  readonly overlay: Overlay | null;
  /** The first edit of the model history that touched what was sent. */
  readonly broken: PrefixChange | null;
}

/** What a conversation holds on to through compaction. Plain data, oldest first. */
export interface Retained {
  /** The deferred tools that it has found. */
  readonly tools: readonly string[];
  /** The results that their tools asked to keep, as `post-tool-use` left them. */
  readonly results: readonly { readonly tool: string; readonly text: string }[];
}

export function stamp<Fields extends NewEntry>(fields: Fields, ids: RunIds, seq: number): Fields & Stamp {
  const entry = fields as Fields & Mutable<Stamp>;
  entry.conversationId = ids.conversationId;
  entry.turnId = ids.turnId;
  entry.runId = ids.runId;
  entry.seq = seq;
  entry.at = Date.now();
  return Object.freeze(entry) as Fields & Stamp;
}

/** An entry with which a conversation is created, and which belongs to no turn. */
export function firstEntry(conversationId: string, fields: NewEntry): LogEntry {
  return stamp(fields, { conversationId, turnId: "", runId: "import" }, 1) as LogEntry;
}
