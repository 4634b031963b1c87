import type {
  AgentLoopExitReason,
  HookName,
  Message,
  PostEventStage,
  RunIds,
  RunScope,
  Usage,
} from "@vellumai/plugin-api";
import type { Engine } from "../engine.js";
import { toAgentError } from "../errors/errors.js";
import { dispatch, type Edit, editsOf, repairEdits } from "../hooks/dispatch.js";
import type { HookSite, Pipeline } from "../hooks/pipeline.js";
import type { NewEntry, Stamp } from "../log/entries.js";
import { digest, randomId } from "../log/ids.js";
import type { Journal } from "../log/journal.js";
import { type HistoryView, spliceBetween } from "../log/model-history.js";
import { deepFreeze } from "../log/plain.js";
import { eraseReplaced } from "../log/rewind.js";
import type { ConversationState } from "../log/state.js";
import type { SpawnEntry, TurnProgress } from "../log/turn.js";
import { addUsage, NO_USAGE } from "../log/usage.js";
import type { CallRecord } from "../model/call.js";
import { ReplyStream } from "../model/stream.js";
import type { Catalog } from "../plugins/catalog.js";
import type { PluginSet } from "../plugins/plugin-set.js";
import type { Answer, TurnOptions } from "../store/store.js";
import { onAbort } from "../waiting/cancellation.js";
import { withDeadline } from "../waiting/deadline.js";
import type { Ending } from "./tools/results.js";
import { TurnLimits } from "./turn-limits.js";

/**
 * `superseded`: a new message declined the approvals, so the run only finishes its tool round.
 * `abandoned`: a new message follows a crash, so the run only closes the turn.
 */
export type RunMode = "normal" | "superseded" | "abandoned";

/** What a cancellation is called, by where the run is within one step of the loop. */
const CANCELLED_WHILE = {
  preparing: "aborted_pre_call",
  calling: "aborted_via_error",
  replied: "aborted_post_response",
  executing: "aborted_during_tools",
} as const;

/** A subagent to run, and where its progress goes. */
export interface Delegation extends SpawnEntry {
  readonly show: (text: string) => void;
}

/** Without hooks' edits. It stays the same for the whole run. */
type SystemPrompt = Readonly<{ text: string | null; digest: string }>;

/**
 * Where a run stores what it has logged. Each comes before something outside can see or act on it.
 *
 * - `start of the turn`, before any hook.
 * - `prompt`, once `user-prompt-submit` has passed it, so that no crash makes those hooks run twice.
 * - `reply`, with the starts of its tools, before they run or the model is called again.
 * - `tool result`, when its hooks have settled; `subagent`, before it starts; `suspension`; `compaction`.
 * - `end of the turn`, before `stop` and again after it.
 */
type CommitPoint =
  | "start of the turn"
  | "prompt"
  | "reply"
  | "tool result"
  | "subagent"
  | "suspension"
  | "compaction"
  | "end of the turn";

export interface RunSetup {
  readonly engine: Engine;
  readonly journal: Journal;
  readonly turnId: string;
  readonly options: TurnOptions;
  readonly mode?: RunMode;
  readonly parent?: Run;
  /** In a subagent: shows its work as the progress of the call that spawned it. */
  readonly showParent?: Delegation["show"];
  /** Runs the subagent that a call has spawned. */
  readonly delegate: (parent: Run, call: Delegation) => Promise<Ending>;
}

/** One unbroken stretch of a turn. What must outlive it is in the journal; this holds the rest. */
export class Run {
  readonly engine: Engine;
  readonly journal: Journal;
  readonly state: ConversationState;
  readonly history: HistoryView;
  readonly plugins: PluginSet;
  readonly pipeline: Pipeline;
  readonly options: TurnOptions;
  readonly ids: RunIds;
  readonly scope: RunScope;
  readonly root: Run;
  readonly depth: number;
  readonly mode: RunMode;
  readonly limits: TurnLimits;
  readonly stream: ReplyStream;
  /** Lets go of its parent or, in a root run, of its plugins, so that one that has been replaced can shut down. */
  readonly dispose: () => void;
  readonly #cancellation = new AbortController();
  readonly signal: AbortSignal = this.#cancellation.signal;
  #phase: keyof typeof CANCELLED_WHILE;
  #exitReason: AgentLoopExitReason | null = null;
  #system: SystemPrompt = { text: null, digest: "" };
  #offered: Catalog | null = null;
  #usage: Usage = NO_USAGE;
  readonly #setup: RunSetup;

  constructor(setup: RunSetup) {
    const { engine, journal, turnId, options, parent, mode = "normal" } = setup;
    const plugins = parent?.plugins ?? engine.plugins.current;
    const { id: conversationId, userId, metadata } = journal.conversation;
    this.engine = engine;
    this.journal = journal;
    this.state = journal.state;
    this.history = journal.state.history;
    this.plugins = plugins;
    this.pipeline = plugins.pipeline;
    this.options = options;
    this.mode = mode;
    this.ids = { conversationId, turnId, runId: randomId() };
    const owner = { tenantId: engine.tenantId, userId, metadata, context: options.context };
    this.scope = Object.freeze({ parentRunId: parent?.ids.runId ?? null, ...this.ids, ...owner });
    this.root = parent?.root ?? this;
    this.depth = parent ? parent.depth + 1 : 0;
    this.#setup = setup;
    // A run that resumes another's round begins after the reply.
    this.#phase = this.state.round ? "replied" : "preparing";
    this.dispose = parent ? onAbort(parent.signal, () => this.abort()) : plugins.hold();
    this.limits = parent?.limits ?? new TurnLimits(this.state.turn);
    this.stream = new ReplyStream(this.ids, this.history, (event) => {
      engine.emit(event);
      if (event.type === "text_delta") setup.showParent?.(event.text);
      if (event.type === "reply_discarded") setup.showParent?.("\n");
    });
  }

  get turn(): Readonly<TurnProgress> {
    return this.state.turn as TurnProgress;
  }

  /** Set once the loop has ended. */
  get exitReason(): AgentLoopExitReason | null {
    return this.#exitReason;
  }

  get isRunningTools(): boolean {
    return this.#phase === "executing";
  }

  /** The exit reason if the run were cancelled now. */
  get cancelReason(): AgentLoopExitReason {
    return CANCELLED_WHILE[this.#phase];
  }

  get system(): SystemPrompt {
    return this.#system;
  }

  /** Of this run's own calls. */
  get usage(): Usage {
    return this.#usage;
  }

  /** The tools of its last request; null if it has made none, having resumed another's round. */
  get offered(): Catalog | null {
    return this.#offered;
  }

  /** The tools that this run may offer now. */
  get catalog(): Catalog {
    return this.plugins.catalog.only(this.options.toolNames, this.options.showsAllTools);
  }

  /** The first thing that a run does. It fails if a tenant's plugins are missing. */
  async load(): Promise<void> {
    this.plugins.assertComplete();
    const { systemPrompt: source = this.engine.options.systemPrompt ?? null } = this.options;
    const wait = { signal: this.signal, ms: this.engine.limits.hookTimeoutMs };
    try {
      const text = typeof source === "function" ? await withDeadline(() => source(this.scope), wait) : source;
      if (text !== null && typeof text !== "string") throw new Error("it gave neither text nor null.");
      this.#system = { text: text?.toWellFormed() ?? null, digest: digest(text ?? "") };
    } catch (thrown) {
      throw toAgentError(thrown, "invalid_config", "The systemPrompt function failed");
    }
  }

  log<Fields extends NewEntry>(fields: Fields): Fields & Stamp {
    if (fields.type === "tool_call" && fields.willRun) {
      this.#phase = "executing";
      this.#setup.showParent?.(`\n[${fields.call.name}]\n`);
    }
    return this.journal.add(this.ids, fields);
  }

  /** Logs whatever turns the model history into `messages`. */
  edit(messages: readonly Message[], plugin: string | null = null, hook: HookName | null = null): void {
    const splice = spliceBetween(this.history, messages);
    if (splice) this.log({ type: "splice", plugin, hook, ...deepFreeze(splice) });
  }

  /** Makes a chain's edits of `field` the model history, each logged under its plugin. */
  adopt(hook: HookName, field: string, allEdits: readonly Edit[]): void {
    const edits = editsOf(field, allEdits);
    const last = edits.at(-1);
    if (!last) return;
    for (const { plugin, after } of edits) this.edit(after as Message[], plugin, hook);
    const mended = repairEdits(this, edits);
    if (mended !== last.after) this.edit(mended, last.plugin, hook);
  }

  /** The last reply or rejection has been dealt with, and what follows leads up to the next request. */
  prepareRequest(): void {
    this.#phase = "preparing";
  }

  sendRequest(offered: Catalog): void {
    this.#phase = "calling";
    this.#offered = offered;
  }

  record(call: CallRecord): void {
    this.log({ type: "model_call", ...call });
    this.#usage = addUsage(this.#usage, call.usage);
    this.limits.spend(call.usage.costUsd ?? 0);
    if (this.#phase === "calling" && !call.isSideCall && !call.isIncomplete) this.#phase = "replied";
  }

  /** Stores what has been logged, then announces it. With an edit's first reply, the turns that it replaces go. */
  commit(point: CommitPoint): Promise<void> {
    const { turn, reply } = this.state;
    if (turn?.replaces && turn.wasSent && reply) eraseReplaced(this.journal, turn.replaces);
    return this.journal.flush(point);
  }

  end(reason: AgentLoopExitReason): void {
    this.#exitReason = reason;
  }

  abort(): void {
    this.#cancellation.abort();
  }

  /** Every answer is logged in the root conversation, a subagent's too. */
  answerTo(approvalId: string): Answer | undefined {
    return this.root.state.round?.listed.get(approvalId)?.answer as Answer | undefined;
  }

  delegate(call: Delegation): Promise<Ending> {
    this.#phase = "executing";
    return this.#setup.delegate(this, call);
  }

  /** For the hooks that must run even after a cancellation. */
  uncancelled(): HookSite {
    return { pipeline: this.pipeline, scope: this.scope, ids: this.ids };
  }

  /** Stores what has happened, then tells `post-event`, unless the run has been cancelled. */
  async postEvent(stage: PostEventStage): Promise<void> {
    await this.commit(stage.type === "model_completed" ? "reply" : "tool result");
    if (!this.signal.aborted) await dispatch(this, "post-event", { stage: Object.freeze(stage) });
  }
}
