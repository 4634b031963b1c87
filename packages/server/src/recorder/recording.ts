import type {
  Host,
  Json,
  OperationOutcome,
  PluginFaultEvent,
  PluginLogger,
  RewoundEvent,
  RunScope,
  RuntimeEvent,
  StoreEntry,
} from "@vellumai/plugin-api";
import type { Details, Owner } from "./details.js";
import {
  detailOfEvent,
  detailOfOutcome,
  earlierPiece,
  settle,
  stepOfEvent,
  stepOfWork,
  type Work,
} from "./steps.js";
import type { RunTrace, Step, StepDetail, StepKind } from "./trace.js";

const MAX_STEPS = 10_000;
const MAX_FAULTS = 100;
const MAX_WAITING_TURNS = 1000;
/** A message that was refused never gets a run, so its text is not held for long. */
const START_WAIT_MS = 5000;

/** Steps are timed by `performance.now()` until the draft is read. */
interface Draft extends Owner {
  /** The run's id; for a turn that has no run yet, the turn's. */
  id: string;
  steps: Step[];
  omitted: number;
}

interface OpenRun extends Draft {
  began: number;
  startedAt: number;
}

/** The traces of one load of the plugin. */
export class Recording {
  readonly #host: Host;
  readonly #logger: PluginLogger;
  readonly #details: Details | null;
  readonly #open = new Map<string, OpenRun>();
  /** `user-input` steps by turn, until that turn's run begins. */
  readonly #waiting = new Map<string, Draft>();
  /** They can come long after their run's trace was stored, so they are kept apart, in memory. */
  #faults: PluginFaultEvent[] = [];
  readonly #writes = new Set<Promise<void>>();

  constructor(host: Host, logger: PluginLogger, details: Details | null) {
    this.#host = host;
    this.#logger = logger;
    this.#details = details;
  }

  async run(scope: RunScope, next: () => Promise<OperationOutcome>): Promise<void> {
    const { conversationId, turnId, runId, parentRunId } = scope;
    const steps = this.#waiting.get(turnId)?.steps ?? [];
    this.#waiting.delete(turnId);
    const began = performance.now();
    const run: OpenRun = {
      id: runId,
      conversationId,
      turnId,
      steps,
      omitted: 0,
      began,
      startedAt: Date.now(),
    };
    this.#open.set(runId, run);
    for (const index of steps.keys()) this.#keep(run, index, this.#details?.take(`${turnId}/${index}`));
    const parent = this.#open.get(parentRunId ?? "");
    if (parent) this.#add(parent, { type: "subagent", conversationId }, 0);

    const { exitReason } = await next();
    const trace = { ...toTrace(run), ms: round(performance.now() - began), exitReason };
    await this.#track(this.#store(run, trace));
  }

  async work(work: Work, next: () => Promise<OperationOutcome>): Promise<void> {
    const draft = this.#draftOf(work);
    const kind = draft && stepOfWork(work);
    const earlier = draft && earlierPiece(draft.steps, work);
    const step = earlier ?? (kind && this.#add(draft, kind));
    if (!step || !draft) return void next();

    if (earlier) earlier.calls = (earlier.calls ?? 1) + 1;
    const index = draft.steps.lastIndexOf(step);
    const began = performance.now();
    if (work.type === "model") this.#keep(draft, index, { request: work.request });
    const outcome = await next();
    step.ms = round((step.ms ?? 0) + performance.now() - began);
    settle(step, outcome);
    if (this.#details) this.#keep(draft, index, detailOfOutcome(work, outcome));
  }

  hear(event: RuntimeEvent): void {
    if (event.type === "rewound") void this.#track(this.#erase(event));
    if (event.type === "plugin_fault") {
      const fault = this.#details ? event : { ...event, message: "" };
      this.#faults = [...this.#faults.slice(1 - MAX_FAULTS), fault];
    }
    const draft = this.#open.get(event.runId ?? "") ?? this.#waiting.get(event.turnId ?? "");
    if (!draft) return;
    if (event.type === "hook_failed") {
      const step = draft.steps.findLast(
        (each) => each.type === "hook" && each.plugin === event.plugin && each.hook === event.hook,
      );
      if (step?.type === "hook") step.failure = event.cause;
      return;
    }
    const kind = stepOfEvent(event);
    if (kind && this.#add(draft, kind, 0)) this.#keep(draft, draft.steps.length - 1, detailOfEvent(event));
  }

  /** A turn's runs, with the one under way in this process. One that is being stored may come twice. */
  async runs(conversationId: string, turnId: string): Promise<RunTrace[]> {
    const open = [...this.#open.values()].filter(
      (run) => run.turnId === turnId && run.conversationId === conversationId,
    );
    const entries = await this.#host.store.scan({ prefix: prefixOf({ conversationId, turnId }) });
    return [...open.map(toTrace), ...entries.map(traceOf)];
  }

  detail(runId: string, step: number): StepDetail | undefined {
    return this.#details?.get(`${runId}/${step}`);
  }

  /** That turn's, and those that belong to no conversation. */
  faults(conversationId: string, turnId: string): PluginFaultEvent[] {
    return this.#faults.filter(
      (fault) =>
        fault.conversationId === undefined ||
        (fault.conversationId === conversationId && fault.turnId === turnId),
    );
  }

  forget(isGone: (owner: Owner) => boolean): void {
    this.#forgetText(isGone);
    for (const drafts of [this.#open, this.#waiting]) {
      for (const [id, draft] of drafts) if (isGone(draft)) drafts.delete(id);
    }
  }

  /** Drops the details of turns whose traces have left the store, whichever process erased them. */
  sweep(): Promise<void> {
    const check = async (): Promise<void> => {
      const gone = new Set<string>();
      for (const { conversationId, turnId } of this.#details?.owners() ?? []) {
        const arrivedAt = this.#waiting.get(turnId)?.steps[0]?.at;
        if (arrivedAt !== undefined && performance.now() - arrivedAt < START_WAIT_MS) continue;
        if ((await this.runs(conversationId, turnId)).length === 0) gone.add(turnId);
      }
      this.#forgetText(({ turnId }) => gone.has(turnId));
    };
    return this.#track(check());
  }

  async flush(): Promise<void> {
    await Promise.all(this.#writes);
  }

  #forgetText(isGone: (owner: Owner) => boolean): void {
    this.#details?.forget(isGone);
    this.#faults = this.#faults.filter(
      ({ conversationId = "", turnId = "" }) => !isGone({ conversationId, turnId }),
    );
  }

  #draftOf(work: Work): Draft | undefined {
    if (work.scope) return this.#open.get(work.scope.runId);
    if (work.type !== "hook" || !work.conversationId || !work.turnId) return undefined;
    const { conversationId, turnId } = work;
    const draft = this.#waiting.get(turnId) ?? { id: turnId, conversationId, turnId, steps: [], omitted: 0 };
    this.#waiting.set(turnId, draft);
    if (this.#waiting.size > MAX_WAITING_TURNS) this.#waiting.delete(this.#waiting.keys().next().value ?? "");
    return draft;
  }

  #add(draft: Draft, kind: StepKind, ms?: number): Step | undefined {
    if (draft.steps.length >= MAX_STEPS) return void draft.omitted++;
    const step = Object.assign(kind, { at: performance.now(), ms });
    draft.steps.push(step);
    return step;
  }

  #keep({ id, conversationId, turnId }: Draft, index: number, detail: StepDetail | undefined): void {
    const isLive = this.#open.has(id) || this.#waiting.has(id);
    if (detail && isLive) this.#details?.add(`${id}/${index}`, { conversationId, turnId }, detail);
  }

  async #store(run: OpenRun, trace: RunTrace): Promise<void> {
    if (!this.#open.has(run.id)) return;
    const value: Json = JSON.parse(JSON.stringify(trace));
    try {
      await this.#host.store.write([
        { key: prefixOf(run) + run.id, value, conversationId: run.conversationId },
      ]);
    } finally {
      this.#open.delete(run.id);
    }
  }

  /** A regenerated turn may have the same id, so only runs from before the rewind go. */
  async #erase({ conversationId, turnIds, at }: RewoundEvent): Promise<void> {
    this.#forgetText(({ turnId }) => turnIds.includes(turnId));
    await this.flush();
    const { store } = this.#host;
    const scans = turnIds.map((turnId) => store.scan({ prefix: prefixOf({ conversationId, turnId }) }));
    const undone = (await Promise.all(scans)).flat().filter((entry) => traceOf(entry).startedAt <= at);
    await store.write(undone.map(({ key }) => ({ key, value: undefined })));
    await this.sweep();
  }

  #track(work: Promise<void>): Promise<void> {
    const tracked = work
      .catch(({ code }: { code?: string }) => {
        if (code !== "owner_gone") {
          this.#logger.warn({ code }, "The store refused the recorder; a trace may be lost.");
        }
      })
      .finally(() => this.#writes.delete(tracked));
    this.#writes.add(tracked);
    return tracked;
  }
}

/** JSON, so that no pair of ids is the start of another. */
function prefixOf({ conversationId, turnId }: Owner): string {
  return JSON.stringify([conversationId, turnId]);
}

function toTrace({ id, began, startedAt, steps, omitted }: OpenRun): RunTrace {
  return {
    runId: id,
    startedAt,
    omitted,
    steps: steps.map((step) => ({ ...step, at: round(step.at - began) })),
  };
}

function traceOf({ value }: StoreEntry): RunTrace {
  return value as unknown as RunTrace;
}

function round(ms: number): number {
  return Math.round(ms * 100) / 100;
}
