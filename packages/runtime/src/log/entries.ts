import type {
  ContentBlock,
  HookName,
  Message,
  RunIds,
  StoredEvent,
  ToolResultContent,
  Usage,
} from "@vellumai/plugin-api";
import type { TurnOptions } from "../store/store.js";
import type { PlacedMark } from "./marks.js";
import { isQuote, storable, withoutText } from "./quotes.js";
import type { Retained } from "./retained.js";
import type { SentRequest } from "./sent.js";
import type { Splice } from "./splice.js";
import type { Deferral, Replaced, SpawnEntry, SuspendEntry, TurnProgress } from "./turn.js";

/** The stored format: the public events, and the private entries that give the model history. */
export type LogEntry = StoredEvent | (PrivateEntry & Stamp);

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
  | SpliceEntry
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

/** One edit of the model history. `plugin` is null for the runtime's own. */
export interface SpliceEntry extends Splice {
  readonly type: "splice";
  readonly plugin: string | null;
  readonly hook: HookName | null;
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

const EVENT_TYPES: Record<StoredEvent["type"], true> = {
  turn_started: true,
  message: true,
  model_call: true,
  tool_call: true,
  tool_result: true,
  approval_requested: true,
  approval_resolved: true,
  suspension_requested: true,
  suspension_resolved: true,
  compacted: true,
  rewound: true,
  agent_loop_exit: true,
  turn_completed: true,
  turn_failed: true,
};

export const STORED_EVENT_TYPES = Object.keys(EVENT_TYPES) as readonly StoredEvent["type"][];

export function isStoredEvent(entry: { readonly type: string }): entry is StoredEvent {
  return Object.hasOwn(EVENT_TYPES, entry.type);
}

/** The entry as it is stored, which is without the text of its quotes. */
export function storedForm(entry: LogEntry): LogEntry {
  if (entry.type === "tool_result" && isQuote(entry.result)) {
    return { ...entry, result: withoutText(entry.result) as ToolResultContent };
  }
  if (entry.type === "splice") {
    return {
      ...entry,
      insert: entry.insert.map((item) => (typeof item === "number" ? item : storable(item))),
    };
  }
  return entry.type === "checkpoint" ? { ...entry, history: entry.history.map(storable) } : entry;
}
