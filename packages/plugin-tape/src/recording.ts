import { AsyncLocalStorage } from "node:async_hooks";
import type {
  Host,
  LLMCallSite,
  Operation,
  OperationOutcome,
  PluginFaultEvent,
  PluginLogger,
  RunOperation,
  RuntimeEvent,
  SendOperation,
  StoreOperation,
} from "@vellumai/plugin-api";
import type { Place, TapeEntry, ToolWrites } from "./entries.js";
import { type Erasure, isErasedBy } from "./erasures.js";
import { type Fact, factOfEvent, factOfOutcome, factOfStart, isReplayable } from "./facts.js";
import { keyOf, type RecentTurns, type TurnIds } from "./recent-turns.js";
import { detailOfEvent, detailOfOutcome, stepOfEvent, type Work } from "./steps.js";
import { eraseTraces, readTraces, writeTrace } from "./stored-traces.js";
import { Timeline } from "./timeline.js";
import type { RunTrace } from "./trace.js";

const ERASURE_POLL_MS = 10_000;
const MAX_FAULTS = 100;
const MAX_WAITING_TURNS = 1000;

/** Where a recording goes. */
export interface Outputs {
  /** Each run's timings go to `host.store`. */
  readonly storesTraces: boolean;
  /** Holds diffs, requests and tapes. */
  readonly recent?: RecentTurns;
  /** Is given each entry of a tape, in order. */
  readonly onEntry?: (entry: TapeEntry) => void;
}

/** A place on a tape, with what is under way there. */
export interface Position extends Place {
  readonly callSite?: LLMCallSite | null;
  readonly toolUseId?: string;
}

/** A message that has arrived, or a run that is under way. A subagent's place is in its root's turn. */
interface Subject {
  readonly place: Place;
  readonly timeline: Timeline;
  readonly run?: RunOperation;
  /** Undefined for a tenant's turn, which the inspector does not show. */
  readonly recent: RecentTurns | undefined;
}

interface Context extends Position {
  readonly subject: Subject;
  /** In a tool, what it has stored so far. */
  readonly stored?: ToolWrites[];
}

type Next = () => Promise<OperationOutcome>;

/** Follows one runtime's operations and events, and makes traces and tapes of them. */
export class Recording {
  /** It slows every promise on Node 20, so it is entered only for a tape. */
  readonly #context = new AsyncLocalStorage<Context>();
  readonly #runs = new Map<string, Subject & { run: RunOperation }>();
  /** Messages whose run has not begun. */
  readonly #waiting = new Map<string, Subject>();
  /** They can come long after their run's trace was stored, so they are kept apart, in memory. */
  #faults: PluginFaultEvent[] = [];
  readonly #pending = new Set<Promise<void>>();
  /** How far the feed has been read for erasures. The first read starts at its end. */
  #feedQuery: Parameters<Host["turns"]>[0] = { fromEnd: true };
  #poll: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: Host,
    private readonly logger: PluginLogger,
    private readonly outputs: Outputs,
  ) {}

  async start(): Promise<void> {
    this.host.subscribe((event) => this.#hear(event));
    await this.#catchUp();
    if (this.recent) this.#poll = setInterval(() => this.#catchUp(), ERASURE_POLL_MS).unref();
  }

  async close(): Promise<void> {
    clearInterval(this.#poll);
    await Promise.all(this.#pending);
  }

  get recent(): RecentTurns | undefined {
    return this.outputs.recent;
  }

  position(): Position | undefined {
    return this.#context.getStore();
  }

  instrument(operation: Operation, next: Next): unknown {
    if (operation.type === "send") return this.#send(operation, next);
    if (operation.type === "run") return this.#run(operation, next);
    return operation.type === "store" ? this.#store(operation, next) : this.#work(operation, next);
  }

  #hear(event: RuntimeEvent): void {
    if (event.type === "rewound") {
      this.erase({ ...event, type: "conversation_rewound" }, event.tenantId);
      if (this.outputs.storesTraces)
        this.#track(Promise.all(this.#pending).then(() => eraseTraces(this.host.store, event)));
    }
    if (event.type === "plugin_fault" && !event.tenantId) {
      this.#faults = [...this.#faults.slice(1 - MAX_FAULTS), this.recent ? event : { ...event, message: "" }];
    }
    const subject = this.#runs.get(event.runId ?? "") ?? this.#waiting.get(waitingKeyOf(event));
    if (subject) this.#addEntry(subject, factOfEvent(event));
    else if (event.type === "approval_resolved") this.#addEntry(this.#subjectAt(event), factOfEvent(event));
    if (event.type === "hook_failed") subject?.timeline.markFailed(event);
    const kind = stepOfEvent(event);
    const step = kind && subject?.timeline.add(kind, 0);
    if (step) subject?.recent?.addDetail(subject.place, step, detailOfEvent(event));
  }

  /** A turn's runs, with the one under way in this process. One that is being stored may come twice. */
  async runs(ids: TurnIds): Promise<RunTrace[]> {
    const open = [...this.#runs].filter(
      ([, { run }]) => !run.scope.tenantId && keyOf(run.scope) === keyOf(ids),
    );
    const traces = open.map(([runId, { timeline }]) => timeline.toTrace(runId));
    return [...traces, ...(await readTraces(this.host.store, ids))];
  }

  running(): string[] {
    return [...this.#runs.values()].flatMap(({ run: { scope } }) =>
      scope.tenantId ? [] : scope.conversationId,
    );
  }

  /** That turn's, and those that belong to no conversation. */
  faults({ conversationId, turnId }: TurnIds): PluginFaultEvent[] {
    return this.#faults.filter(
      (fault) =>
        fault.conversationId === undefined ||
        (fault.conversationId === conversationId && fault.turnId === turnId),
    );
  }

  /** Forgets the text of what this process has erased. None of a tenant's is held. */
  erase(erasure: Erasure, tenantId: string | null | undefined): void {
    if (tenantId) return;
    this.#forget(erasure);
    // Its entry in the feed is read now, so that it cannot reach a later conversation with the same id.
    void this.#catchUp();
  }

  /** Forgets the text of what any process has erased since the last call. */
  async #catchUp(): Promise<void> {
    if (this.recent) await this.#track(this.#readErasures());
  }

  async #readErasures(): Promise<void> {
    const { entries, cursor } = await this.host.turns(this.#feedQuery);
    this.#feedQuery = { after: cursor };
    for (const entry of entries)
      if (entry.type !== "turn" && entry.type !== "conversations_moved") this.#forget(entry);
    if (entries.length > 0) await this.#readErasures();
  }

  async #send(operation: SendOperation, next: Next): Promise<void> {
    const key = waitingKeyOf(operation);
    const subject = this.#subjectAt(operation);
    this.#waiting.set(key, subject);
    if (this.#waiting.size > MAX_WAITING_TURNS) this.#waiting.delete(this.#waiting.keys().next().value ?? "");
    const { status } = await this.#record(subject, operation, next);
    if (status === "ok") return;
    this.#waiting.delete(key);
    subject.recent?.drop(operation);
  }

  async #run(run: RunOperation, next: Next): Promise<void> {
    const { scope } = run;
    const parent = this.#runs.get(scope.parentRunId ?? "");
    parent?.timeline.add({ type: "subagent", conversationId: scope.conversationId }, 0);
    const timeline = this.#waiting.get(waitingKeyOf(scope))?.timeline ?? new Timeline();
    this.#waiting.delete(waitingKeyOf(scope));
    const place = parent && {
      ...parent.place,
      thread: `${parent.place.thread}/${this.position()?.toolUseId}`,
    };
    const subject = { ...(place ? { ...parent, place } : this.#subjectAt(scope)), timeline, run };
    subject.recent?.addRun(subject.place, scope.runId, timeline.steps);
    this.#runs.set(scope.runId, subject);
    timeline.startRun();

    const trace = timeline.toTrace(scope.runId, await this.#record(subject, run, next));
    if (this.outputs.storesTraces) await this.#track(writeTrace(this.host.store, scope, trace));
    this.#runs.delete(scope.runId);
  }

  async #work(work: Work, next: Next): Promise<void> {
    const own = work.scope ? this.#runs.get(work.scope.runId) : this.#waiting.get(waitingKeyOf(work));
    // A plugin's own model call may have no run, or outlast it.
    const subject = own ?? this.#context.getStore()?.subject;
    if (!subject) return void next();
    const { place, recent } = subject;
    const timed = own?.timeline.start(work);
    if (timed && work.type === "model") recent?.addDetail(place, timed.step, { request: work.request });
    const outcome = await this.#record(subject, work, next);
    timed?.end(outcome);
    if (timed) recent?.addDetail(place, timed.step, detailOfOutcome(work, outcome));
  }

  /** A replay runs no tool, so what a tool stores goes on the tape with its result. */
  async #store({ plugin, writes }: StoreOperation, next: Next): Promise<void> {
    const { stored, subject } = this.#context.getStore() ?? {};
    const isWanted = stored && subject?.run && isReplayable(plugin, subject.run.snapshot());
    if ((await next()).status === "ok" && isWanted) stored.push({ plugin, writes });
  }

  /** Runs the operation, and puts its start and its outcome on the tape. */
  #record(
    subject: Subject,
    operation: Exclude<Operation, StoreOperation>,
    next: Next,
  ): Promise<OperationOutcome> {
    if (!subject.recent && !this.outputs.onEntry) return next();
    if (subject.place.thread === "") this.#addEntry(subject, factOfStart(operation));
    const callSite = operation.type === "model" ? operation.callSite : undefined;
    const tool = operation.type === "tool" ? { toolUseId: operation.call.id, stored: [] } : undefined;
    return this.#context.run({ ...subject.place, subject, callSite, ...tool }, next).then((outcome) => {
      this.#addEntry(subject, factOfOutcome(operation, outcome, tool?.stored));
      return outcome;
    });
  }

  #subjectAt({ conversationId, turnId, tenantId }: TurnIds & { tenantId?: string | null }): Subject {
    const recent = tenantId ? undefined : this.recent;
    recent?.begin({ conversationId, turnId });
    const place = { conversationId, turnId, thread: "", ...(tenantId && { tenantId }) };
    return { place, timeline: new Timeline(), recent };
  }

  #addEntry({ place, recent }: Subject, fact: Fact | undefined): void {
    if (!fact) return;
    const entry = { ...fact, ...place };
    recent?.addEntry(entry);
    this.outputs.onEntry?.(entry);
  }

  #forget(erasure: Erasure): void {
    this.recent?.erase((turn) => isErasedBy(erasure, turn));
    this.#faults = this.#faults.filter(
      ({ conversationId = "", turnId = "" }) =>
        !isErasedBy(erasure, { conversationId, turnId, startedAt: 0 }),
    );
  }

  #track(work: Promise<void>): Promise<void> {
    const tracked = work
      .catch(({ code }: { code?: string }) => {
        if (code !== "owner_gone") {
          this.logger.warn({ code }, "The store refused the recorder; a trace may be lost.");
        }
      })
      .finally(() => this.#pending.delete(tracked));
    this.#pending.add(tracked);
    return tracked;
  }
}

function waitingKeyOf(ids: Partial<TurnIds> & { type?: string; tenantId?: string | null }): string {
  return JSON.stringify([ids.tenantId ?? null, ids.conversationId, ids.turnId]);
}
