import type {
  AgentLoopExitReason,
  PostEventStage,
  RunIds,
  RunScope,
  RuntimeEvent,
  Usage,
} from "@vellumai/plugin-api";
import type { Engine } from "../engine.js";
import { toAgentError } from "../errors/errors.js";
import { dispatch } from "../hooks/dispatch.js";
import type { HookSite, Pipeline } from "../hooks/pipeline.js";
import type { NewEntry, Stamp } from "../log/entries.js";
import { digest, randomId } from "../log/ids.js";
import type { Journal } from "../log/journal.js";
import type { ModelHistory } from "../log/model-history.js";
import type { ConversationState } from "../log/state.js";
import type { SpawnEntry, TurnProgress } from "../log/turn.js";
import { addUsage, NO_USAGE } from "../log/usage.js";
import type { CallRecord } from "../model/call.js";
import type { Catalog } from "../plugins/catalog.js";
import type { PluginSet } from "../plugins/plugin-set.js";
import type { CompiledSchema } from "../plugins/schema.js";
import type { Answer, TurnOptions } from "../store/store.js";
import { withDeadline } from "../waiting/deadline.js";
import type { Ending } from "./tools/results.js";

/**
 * `superseded`: a new message declined the approvals, so the run only finishes its tool round.
 * `abandoned`: a new message follows a crash, so the run only closes the turn.
 */
export type RunMode = "normal" | "superseded" | "abandoned";

/** Where a run is within one step of the loop. It gives a cancellation its name. */
export type Phase = "preparing" | "calling" | "replied" | "executing";

/** A subagent to run, and where its progress goes. */
export interface Delegation extends SpawnEntry {
  readonly show: (text: string) => void;
}

export interface RunSetup {
  readonly engine: Engine;
  readonly journal: Journal;
  readonly plugins: PluginSet;
  readonly turnId: string;
  readonly options: TurnOptions;
  readonly parent: Run | null;
  /** Runs the subagent that a call has spawned. */
  readonly delegate: (parent: Run, call: Delegation) => Promise<Ending>;
}

/** One unbroken stretch of a turn. What must outlive it is in the journal; this holds the rest. */
export class Run {
  readonly engine: Engine;
  readonly journal: Journal;
  readonly state: ConversationState;
  readonly history: ModelHistory;
  readonly plugins: PluginSet;
  readonly pipeline: Pipeline;
  readonly options: TurnOptions;
  readonly ids: RunIds;
  readonly scope: RunScope;
  readonly root: Run;
  readonly depth: number;
  readonly #cancellation = new AbortController();
  readonly signal: AbortSignal = this.#cancellation.signal;
  phase: Phase = "preparing";
  /** Set once the loop has ended. */
  exitReason: AgentLoopExitReason | null = null;
  mode: RunMode = "normal";
  /** The caller's own schema for a typed answer, if the caller is in this process. */
  outputSchema: CompiledSchema | undefined;
  witness: HookSite["witness"];
  systemPrompt: string | null = null;
  systemDigest = "";
  offered: Catalog | null = null;
  /** In a subagent: shows its work as the progress of the call that spawned it. */
  showParent: Delegation["show"] | undefined;
  steps = 0;
  recoverySteps = 0;
  outputRetries = 0;
  continues = 0;
  /** Of this run's own calls. */
  usage: Usage = NO_USAGE;
  /** In a root run: the turn's cost so far, with that of subagents that are still at work. */
  spentUsd: number;
  readonly #delegate: RunSetup["delegate"];

  constructor({ engine, journal, plugins, turnId, options, parent, delegate }: RunSetup) {
    const { id: conversationId, userId, metadata } = journal.conversation;
    const runId = randomId();
    const parentRunId = parent?.ids.runId ?? null;
    this.engine = engine;
    this.journal = journal;
    this.state = journal.state;
    this.history = journal.state.history;
    this.plugins = plugins;
    this.pipeline = plugins.pipeline;
    this.options = options;
    this.witness = parent?.witness;
    this.ids = { conversationId, turnId, runId };
    this.scope = Object.freeze({
      conversationId,
      turnId,
      runId,
      parentRunId,
      tenantId: null,
      userId,
      metadata,
      context: options.context,
    });
    this.root = parent?.root ?? this;
    this.depth = parent ? parent.depth + 1 : 0;
    this.#delegate = delegate;
    this.spentUsd = this.state.turn?.usage.costUsd ?? 0;
  }

  get turn(): TurnProgress {
    return this.state.turn as TurnProgress;
  }

  /** The tools that this run may offer now. */
  get catalog(): Catalog {
    return this.plugins.catalog.only(this.options.toolNames, this.options.showsAllTools);
  }

  /** Settles `systemPrompt`, which then stays the same for the whole run. */
  async loadSystemPrompt(): Promise<void> {
    const { limits } = this.engine;
    const { systemPrompt: source = this.engine.systemPrompt } = this.options;
    try {
      const wait = { signal: this.signal, ms: limits.hookTimeoutMs };
      const text =
        typeof source === "function" ? await withDeadline(() => source(this.scope), wait) : (source ?? null);
      if (text !== null && typeof text !== "string") throw new Error("it gave neither text nor null.");
      this.systemPrompt = text?.toWellFormed() ?? null;
      this.systemDigest = digest(this.systemPrompt ?? "");
    } catch (thrown) {
      throw toAgentError(thrown, "invalid_config", "The systemPrompt function failed");
    }
  }

  readonly emit = (event: RuntimeEvent): void => {
    this.engine.emit(event);
    if (event.type === "text_delta") this.showParent?.(event.text);
    if (event.type === "reply_discarded") this.showParent?.("\n");
  };

  log<Fields extends NewEntry>(fields: Fields): Fields & Stamp {
    if (fields.type === "tool_call" && fields.willRun) {
      this.phase = "executing";
      this.showParent?.(`\n[${fields.call.name}]\n`);
    }
    return this.journal.add(this.ids, fields);
  }

  record(call: CallRecord): void {
    this.log({ type: "model_call", ...call });
    this.usage = addUsage(this.usage, call.usage);
    this.root.spentUsd += call.usage.costUsd ?? 0;
  }

  abort(): void {
    this.#cancellation.abort();
  }

  /** Every answer is logged in the root conversation, a subagent's too. */
  answerTo(approvalId: string): Answer | null {
    return this.root.state.round?.approvals.get(approvalId)?.answer ?? null;
  }

  delegate(call: Delegation): Promise<Ending> {
    this.phase = "executing";
    return this.#delegate(this, call);
  }

  /** For the hooks that must run even after a cancellation. */
  uncancelled(): HookSite {
    return { pipeline: this.pipeline, scope: this.scope, ids: this.ids, witness: this.witness };
  }

  /** Stores what has happened, then tells `post-event`, unless the run has been cancelled. */
  async postEvent(stage: PostEventStage): Promise<void> {
    await this.journal.flush();
    if (this.signal.aborted) return;
    const { scope } = this;
    await dispatch(this, "post-event", {
      conversationId: scope.conversationId,
      scope,
      stage: Object.freeze(stage),
    });
  }
}
