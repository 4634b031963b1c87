import type { Journal } from "../log/journal.js";
import type { Action } from "./next-action.js";
import type { Crew, Worker } from "./worker.js";

/** How long to leave a conversation before looking again, by what is being waited for. */
export const WAIT_MS = {
  /** Another process's lease. */
  lease: 100,
  /** A person's answer, which may be given in another process. */
  answer: 200,
  /** The sender of a queued message, which has the first claim on running it. */
  sender: 500,
  /** A worker elsewhere. Its events are relayed, so looking only makes up for lost ones. */
  relay: 1_000,
};

export interface Wait {
  readonly ms: number;
  /** Set while a person's answer is needed: the length of the inbox, which an answer would change. */
  readonly blockedAt?: number;
}

/** Runs what callers here are waiting for, and any turns before those. Null once nothing is left to look after. */
export async function attend(crew: Crew, worker: Worker, last: Wait | null): Promise<Wait | null> {
  const { id, callers } = worker;
  const { store } = crew.engine;
  if (last?.blockedAt !== undefined) {
    if (callers.size === 0) return null;
    // Only reads, so that waiting for days costs the store no writes.
    const isSame = (await store.inbox.list(id)).length === last.blockedAt;
    if (isSame && (await store.conversations.get(id))?.status === "awaiting_approval") return last;
  }

  let queued = 0;
  const outcome = await worker.hold(async (journal) => {
    const outcome = await runForCallers(crew, worker, journal);
    queued = journal.inbox.length;
    return outcome;
  });
  if (outcome === "run") {
    if (callers.size > 0) return { ms: 0 };
    return queued > 0 ? { ms: WAIT_MS.sender } : null;
  }
  await callers.follow();
  if (outcome === "blocked") return callers.size > 0 ? { ms: WAIT_MS.answer, blockedAt: queued } : null;
  // The holder may be past its last look at the inbox, so a cancellation is seen through.
  const isNeeded = callers.size > 0 || (outcome === "busy" && (await store.inbox.cancelled()).includes(id));
  return isNeeded ? { ms: WAIT_MS.lease } : null;
}

/** The same, for a runtime whose turns are run elsewhere. */
export async function follow({ callers }: Worker): Promise<Wait | null> {
  // A store that is restarting is waited out: the work is safe in it.
  await callers.follow(WAIT_MS.relay / 2).catch(() => {});
  return callers.size > 0 ? { ms: WAIT_MS.relay } : null;
}

async function runForCallers(crew: Crew, worker: Worker, journal: Journal): Promise<Action["type"]> {
  const { callers } = worker;
  const isWanted = (turnId: string | undefined): boolean => crew.takesAll || callers.of(turnId).length > 0;
  // Another process may have begun what a caller here is waiting for, and then died.
  if (journal.state.turn) await callers.follow();
  while (crew.phase === "open") {
    const outcome = await worker.advance(journal, isWanted(journal.state.turn?.id));
    const isMore = journal.inbox.some(({ kind, turnId }) => kind === "send" && isWanted(turnId));
    if (outcome !== "run" || !journal.isSound || !isMore) return outcome;
  }
  return "idle";
}
