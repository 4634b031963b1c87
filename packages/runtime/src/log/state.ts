import type { ContentBlock, Message, SuspensionOutcome } from "@vellumai/plugin-api";
import type { Answer, ConversationStatus, PendingCall } from "../store/store.js";
import { textBlock, textOf } from "./blocks.js";
import type { EntryOf, LogEntry, QuotesRestored, Retained, SentRequest } from "./entries.js";
import { createMessage, factsOf, reseal } from "./message.js";
import { type HistoryView, ModelHistory } from "./model-history.js";
import { NONE } from "./plain.js";
import { type CallProgress, isCutOff, isPaused, isWaiting, type Round, type TurnProgress } from "./turn.js";
import { addUsage, NO_USAGE } from "./usage.js";

export type RunEnd = EntryOf<"turn_completed" | "turn_failed">;

/** Keeps a vendor's fixed overhead on a short prompt from passing for a high rate. */
const SCALE_DAMPING_TOKENS = 1_000;
/** No text is denser than this. A higher report counts something else, such as a vendor's own searches. */
const MAX_SCALE = 4;
const MAX_RETAINED_RESULTS = 50;
const NOTHING_RETAINED: Retained = Object.freeze({ tools: [], results: [] });

/** A conversation as its log leaves it. It changes only through `apply`, in a live run and in a replay alike. */
export interface ConversationState extends Readonly<Omit<Reducer, "history" | "turn">> {
  readonly history: HistoryView;
  readonly turn: Readonly<TurnProgress> | null;
}

export function emptyState(): ConversationState {
  return new Reducer();
}

class Reducer {
  readonly history = new ModelHistory();
  lastSeq = 0;
  checkpointSeq = 0;
  turn: TurnProgress | null = null;
  /** The last turn, if it failed and nothing has happened since. */
  failedTurn: TurnProgress | null = null;
  round: Round | null = null;
  /** True from the end of a run that waits until the last approval's answer, or any suspension's. */
  isWaiting = false;
  lastEnd: RunEnd | null = null;
  sent: SentRequest | null = null;
  /** The reply to `sent`, if it was kept. */
  reply: Message | null = null;
  /** The provider's count over our estimate. Never below 1, since some servers cut input silently. */
  tokenScale = 1;
  retained: Retained = NOTHING_RETAINED;
  compactAbove = 0;
  #isRequestOpen = false;
  #offered: readonly string[] | null = null;

  get status(): ConversationStatus {
    if (!this.turn) return "idle";
    if (!this.isWaiting) return "running";
    return this.pendingCalls.some((call) => "approver" in call) ? "awaiting_approval" : "suspended";
  }

  get pendingCalls(): PendingCall[] {
    return [...(this.round?.listed.values() ?? [])].flatMap(({ call, answer }) => (answer ? [] : call));
  }

  apply(entry: LogEntry | QuotesRestored): void {
    if (entry.type === "quotes_restored") {
      this.history.fill(entry.wholes);
      return;
    }
    this.lastSeq = entry.seq;
    if (entry.type === "import") this.history.replace(entry.history ?? entry.messages, NONE);
    else if (entry.type === "turn_opened") this.#open(entry);
    else if (entry.type === "turn_reopened") this.#reopen(entry.prompt);
    else if (entry.type === "rewound") delete this.turn?.replaces;
    else if (entry.type === "splice") this.#splice(entry);
    else if (entry.type === "checkpoint") this.#restore(entry);
    // A queued turn that is cancelled ends in the midst of another's entries.
    else if (this.turn?.id === entry.turnId) this.#advance(this.turn, entry);
    else this.failedTurn = null;
  }

  #advance(turn: TurnProgress, entry: LogEntry): void {
    switch (entry.type) {
      case "turn_started":
        this.isWaiting = false;
        break;
      case "crashed":
        turn.crashes = (turn.crashes ?? 0) + 1;
        turn.crashSeq = entry.seq;
        break;
      case "compaction_tried":
        this.compactAbove = entry.againAbove;
        break;
      case "submitted":
        turn.isSubmitted = true;
        break;
      case "prompt_sent":
        turn.sentText = entry.text;
        break;
      case "request":
        this.#send(turn, entry);
        break;
      case "model_call":
        this.#count(turn, entry);
        break;
      case "message":
        if (entry.message.role === "user") this.#prompt(turn, reseal(entry.message));
        else this.#reply(turn, entry.seq, reseal(entry.message));
        break;
      case "tool_call":
        this.#call(entry.call.id).isAnnounced = true;
        if (entry.willRun)
          Object.assign(this.#call(entry.call.id), { started: entry.call, suspended: undefined });
        break;
      case "suspended": {
        const call = this.#call(entry.suspension.call.id);
        call.suspended = entry;
        call.suspensions = (call.suspensions ?? 0) + 1;
        break;
      }
      case "deferred":
        this.#call(entry.approval.call.id).deferred = entry;
        break;
      case "spawned":
        this.#call(entry.callId).spawned = entry;
        break;
      case "subagent_usage": {
        const call = this.#call(entry.callId);
        turn.usage = addUsage(addUsage(turn.usage, entry.usage), call.subagentUsage ?? NO_USAGE, -1);
        call.subagentUsage = entry.usage;
        turn.steps = entry.steps ?? turn.steps;
        break;
      }
      case "note":
        this.#call(entry.callId).note = entry.text;
        turn.yields ||= entry.yields;
        break;
      case "retained":
        this.#retain(entry);
        break;
      case "tool_result":
        this.#answer(entry);
        break;
      case "approval_requested":
        this.round?.listed.set(entry.approval.id, { call: entry.approval });
        break;
      case "suspension_requested":
        this.round?.listed.set(entry.suspension.id, { call: entry.suspension });
        break;
      case "suspension_resolved":
        this.#resolve(entry.suspensionId, entry.outcome, 0);
        break;
      case "approval_resolved":
        this.#resolve(entry.approvalId, entry, entry.remaining);
        break;
      case "turn_completed":
      case "turn_failed":
        this.#end(entry);
        break;
    }
  }

  #open({ turnId: id, options, replaces }: EntryOf<"turn_opened">): void {
    this.history.forgetRequest();
    this.failedTurn = null;
    this.turn = {
      id,
      options,
      userText: "",
      isSubmitted: false,
      wasSent: false,
      text: "",
      allText: "",
      isCutOff: false,
      usage: NO_USAGE,
      isAnswered: false,
      model: null,
      profile: null,
      stopReason: null,
      yields: false,
      ...(replaces && { replaces }),
    };
  }

  #reopen(prompt: Message | undefined): void {
    const turn = { ...(this.failedTurn as TurnProgress), crashes: 0 };
    this.turn = turn;
    this.failedTurn = null;
    if (!prompt) return;
    this.#prompt(turn, reseal(prompt));
    turn.isSubmitted = false;
    turn.wasSent = false;
  }

  #end(entry: RunEnd): void {
    this.lastEnd = entry;
    this.#isRequestOpen = false;
    this.isWaiting = isWaiting(entry.exitReason);
    if (this.isWaiting) return;
    this.failedTurn = entry.type === "turn_failed" ? this.turn : null;
    this.turn = null;
    if (!this.failedTurn) this.history.forgetRequest();
  }

  #send(turn: TurnProgress, entry: EntryOf<"request">): void {
    const overhead = entry.overhead ?? this.sent?.overhead ?? 0;
    this.sent = {
      system: entry.system ?? this.sent?.system ?? NONE,
      tools: entry.tools ?? this.sent?.tools ?? NONE,
      overhead,
      tokens: overhead + this.history.tokens,
      length: this.history.length,
      overlay: entry.overlay ?? null,
      broken: null,
    };
    this.#isRequestOpen = true;
    this.reply = null;
    this.#offered = entry.offered ?? null;
    turn.wasSent = true;
    turn.steps = (turn.steps ?? 0) + 1;
    turn.isAnswered = false;
    turn.stopReason = null;
    if (!turn.isCutOff) turn.text = "";
  }

  #count(turn: TurnProgress, call: EntryOf<"model_call">): void {
    turn.usage = addUsage(turn.usage, call.usage);
    // In logs of format 1, only the call site and the moment tell a side call from the main one.
    const isSideCall = call.isSideCall || !this.#isRequestOpen || call.callSite !== turn.options.callSite;
    if (isSideCall || call.isIncomplete || !this.sent) return;
    this.#isRequestOpen = false;
    turn.isAnswered = true;
    turn.model = call.model;
    turn.profile = call.profile;
    turn.stopReason = call.stopReason;
    const counted = call.contextTokens ?? (call.usage.isEstimated ? 0 : call.usage.inputTokens);
    const scale = (counted + SCALE_DAMPING_TOKENS) / (this.sent.tokens + SCALE_DAMPING_TOKENS);
    if (counted > 0) this.tokenScale = Math.min(Math.max(1, scale), MAX_SCALE);
  }

  #prompt(turn: TurnProgress, message: Message): void {
    this.history.append(message);
    turn.userText = textOf(message.content, "\n");
    for (const block of message.content) this.history.mark(block, "request");
  }

  #reply(turn: TurnProgress, seq: number, message: Message): void {
    this.history.append(message);
    this.reply = message;
    const text = textOf(message.content);
    turn.allText += turn.text || !turn.allText || !text ? text : `\n\n${text}`;
    turn.text += text;
    turn.isCutOff = isCutOff(turn.stopReason) || isPaused(turn.stopReason);
    if (factsOf(message).callIds.length > 0) this.round = openRound(seq, message, this.#offered);
  }

  #answer({ result }: EntryOf<"tool_result">): void {
    const round = this.round as Round;
    this.#call(result.tool_use_id).result = result;
    if (--round.unanswered > 0) return;

    const blocks = [...round.calls.values()].map((call) => call.result as ContentBlock);
    for (const { note } of round.calls.values()) {
      if (!note) continue;
      const block = textBlock(note);
      this.history.mark(block, "injected");
      blocks.push(block);
    }
    this.history.append(createMessage("user", blocks));
    this.round = null;
  }

  /** What is retained again moves to the end. */
  #retain(added: Retained): void {
    const tools = [...this.retained.tools.filter((name) => !added.tools.includes(name)), ...added.tools];
    const others = this.retained.results.filter(
      (old) => !added.results.some(({ text }) => text === old.text),
    );
    this.retained = { tools, results: [...others, ...added.results].slice(-MAX_RETAINED_RESULTS) };
  }

  #resolve(id: string, answer: Answer | SuspensionOutcome, stillNeeded: number): void {
    const listed = this.round?.listed.get(id);
    if (listed) listed.answer = answer;
    this.isWaiting &&= stillNeeded > 0;
  }

  #call(id: string): CallProgress {
    return this.round?.calls.get(id) as CallProgress;
  }

  #splice(entry: EntryOf<"splice">): void {
    this.history.splice(entry);
    const { sent } = this;
    if (!sent || entry.start >= (sent.broken?.at ?? sent.length)) return;
    this.sent = { ...sent, broken: { at: entry.start, plugin: entry.plugin, cause: "messages" } };
  }

  #restore({ history, marks, turn, sent, tokenScale, retained, seq }: EntryOf<"checkpoint">): void {
    this.checkpointSeq = seq;
    this.history.forgetRequest();
    this.history.replace(history, marks);
    // A live run keeps the object that it holds.
    this.turn = turn && Object.assign(this.turn?.id === turn.id ? this.turn : {}, turn);
    if (this.turn) this.turn.wasSent ??= this.turn.model !== null;
    this.failedTurn = null;
    this.round = null;
    this.isWaiting = false;
    this.sent = sent;
    this.reply = null;
    this.tokenScale = tokenScale;
    this.retained = retained ?? NOTHING_RETAINED;
    this.#isRequestOpen = false;
  }
}

function openRound(seq: number, reply: Message, offered: readonly string[] | null): Round {
  const blocks = reply.content.filter((block) => block.type === "tool_use");
  const calls = new Map(blocks.map((block) => [block.id, { block }]));
  return { seq, calls, offered, listed: new Map(), unanswered: calls.size };
}
