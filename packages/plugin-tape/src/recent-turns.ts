import { LRUCache } from "lru-cache";
import type { TapeEntry } from "./entries.js";
import { changeWithoutQuotes, withoutQuotes } from "./quotes.js";
import type { Step, StepDetail } from "./trace.js";

export interface TurnIds {
  readonly conversationId: string;
  readonly turnId: string;
}

/** JSON, so that no pair of ids is the start of another. */
export function keyOf({ conversationId, turnId }: TurnIds): string {
  return JSON.stringify([conversationId, turnId]);
}

/** Of a hook that edits a stream piece by piece. */
const MAX_CHANGES = 100;

/** All the text that is recorded of one turn and its subagents. */
interface RecentTurn extends TurnIds {
  readonly startedAt: number;
  readonly tape: TapeEntry[];
  readonly stepsByRun: Map<string, readonly Step[]>;
  readonly details: Map<Step, StepDetail>;
  /** Requests share their messages, so each counts once. */
  readonly measured: WeakSet<object>;
  size: number;
  showsQuotes: boolean;
}

/** The diffs, requests and tapes of the latest turns, in memory only. What is added to a dropped turn is ignored. */
export class RecentTurns {
  readonly #turns: LRUCache<string, RecentTurn>;

  constructor(maxBytes: number) {
    this.#turns = new LRUCache({ maxSize: Math.ceil(Math.min(maxBytes, Number.MAX_SAFE_INTEGER)) });
  }

  /** Call it as the turn's message arrives, and as each run begins. */
  begin({ conversationId, turnId }: TurnIds): void {
    if (this.#turns.has(keyOf({ conversationId, turnId }))) return;
    this.#grow({
      conversationId,
      turnId,
      startedAt: Date.now(),
      tape: [],
      stepsByRun: new Map(),
      details: new Map(),
      measured: new WeakSet(),
      size: 1000,
      showsQuotes: true,
    });
  }

  addRun(ids: TurnIds, runId: string, steps: readonly Step[]): void {
    this.#turns.peek(keyOf(ids))?.stepsByRun.set(runId, steps);
  }

  addEntry(entry: TapeEntry): void {
    const turn = this.#turns.peek(keyOf(entry));
    if (!turn) return;
    turn.tape.push(entry);
    this.#grow(turn, entry);
  }

  /** Adds to what is known of that step. */
  addDetail(ids: TurnIds, step: Step, more: StepDetail | undefined): void {
    const turn = more && this.#turns.peek(keyOf(ids));
    if (!turn) return;
    const known = turn.details.get(step);
    const changes = more.changes && [...(known?.changes ?? []), ...more.changes].slice(0, MAX_CHANGES);
    const detail = { ...known, ...more, ...(changes && { changes }) };
    turn.details.set(step, turn.showsQuotes ? detail : detailWithoutQuotes(detail));
    if ((known?.changes?.length ?? 0) < MAX_CHANGES) this.#grow(turn, more);
  }

  detail(runId: string, index: number): StepDetail | undefined {
    const turn = [...this.#turns.values()].find(({ stepsByRun }) => stepsByRun.has(runId));
    const step = turn?.stepsByRun.get(runId)?.[index];
    return step && turn?.details.get(step);
  }

  /** Undefined unless the turn was recorded from its message on. */
  tape(ids: TurnIds): readonly TapeEntry[] | undefined {
    const tape = this.#turns.peek(keyOf(ids))?.tape;
    return tape?.[0]?.type === "send" ? tape : undefined;
  }

  drop(ids: TurnIds): void {
    this.#turns.delete(keyOf(ids));
  }

  /** Drops erased turns. Only its plugin knows what a quote is of, so the other turns lose all of theirs. */
  erase(isErased: (turn: TurnIds & { startedAt: number }) => boolean): void {
    for (const turn of [...this.#turns.values()]) {
      if (isErased(turn)) this.drop(turn);
      else if (turn.showsQuotes) {
        turn.showsQuotes = false;
        for (const [step, detail] of turn.details) turn.details.set(step, detailWithoutQuotes(detail));
      }
    }
  }

  #grow(turn: RecentTurn, added?: object): void {
    turn.size += sizeOf(added, turn.measured);
    // The cache takes a new size only for a value that it does not hold.
    this.drop(turn);
    this.#turns.set(keyOf(turn), turn, { size: turn.size });
  }
}

function detailWithoutQuotes(detail: StepDetail): StepDetail {
  return withoutQuotes({ ...detail, changes: detail.changes?.map(changeWithoutQuotes) });
}

function sizeOf(value: unknown, measured: WeakSet<object>): number {
  if (typeof value === "string") return 16 + value.length;
  if (typeof value !== "object" || value === null || measured.has(value)) return 8;
  measured.add(value);
  return Object.values(value).reduce((size: number, part) => size + sizeOf(part, measured), 32);
}
