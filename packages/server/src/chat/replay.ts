import type { RuntimeEvent, TurnCompletedEvent, TurnFailedEvent } from "@vellumai/plugin-api";
import {
  AgentError,
  type ErrorCode,
  type RuntimeMethods,
  type Turn,
  type TurnResult,
} from "@vellumai/runtime";

/** The turns that are running, waiting or queued, oldest first. */
async function unfinishedTurns({ conversations }: RuntimeMethods, id: string): Promise<string[]> {
  // The inbox is read first, because a turn moves from there to the log.
  const queued = (await conversations.queued(id)).map(({ turnId }) => turnId);
  const current = (await conversations.get(id))?.turnId;
  return [...new Set(current ? [current, ...queued] : queued)];
}

/** The turn of the last message, even if it is over: it may have ended while the client was away. */
export async function latestTurn(runtime: RuntimeMethods, id: string): Promise<string | undefined> {
  const unfinished = await unfinishedTurns(runtime, id);
  if (unfinished.length > 0) return unfinished.at(-1);
  const [last] = await runtime.conversations.events(id, { types: ["turn_started"], reverse: true, limit: 1 });
  return last?.turnId;
}

/** Whether nothing more will come of the turn, or nothing until somebody answers. */
export async function isAtRest(
  runtime: RuntimeMethods,
  conversationId: string,
  turnId: string,
): Promise<boolean> {
  if (!(await unfinishedTurns(runtime, conversationId)).includes(turnId)) return true;
  return (await pendingCalls(runtime, conversationId)).some((call) => call.turnId === turnId);
}

async function pendingCalls(
  runtime: RuntimeMethods,
  conversationId: string,
): Promise<{ id: string; turnId: string }[]> {
  return [
    ...(await runtime.approvals.list({ conversationId })),
    ...(await runtime.suspensions.list({ conversationId })),
  ];
}

/** All the runs of a turn, from the log and then live, as one `Turn`. Read `result` after the events. */
export function replayed(
  runtime: RuntimeMethods,
  conversationId: string,
  turnId: string,
  batches: AsyncIterable<RuntimeEvent[]>,
): Turn {
  let end: TurnCompletedEvent | TurnFailedEvent | undefined;

  async function readResult(): Promise<TurnResult> {
    if (!end) throw new AgentError("turn_not_found", "That turn was undone, or its conversation deleted.");
    const pending = await pendingCalls(runtime, conversationId);
    const isPending = ({ id }: { id: string }): boolean => pending.some((each) => each.id === id);
    const error =
      end.type === "turn_failed" ? new AgentError(end.error.code as ErrorCode, end.error.message) : undefined;
    return {
      ...end,
      approvals: end.approvals.filter(isPending),
      suspensions: end.suspensions?.filter(isPending) ?? [],
      error,
    };
  }

  return {
    accepted: Promise.resolve({ conversationId, turnId }),
    get result() {
      return readResult();
    },
    async *[Symbol.asyncIterator]() {
      for await (const batch of batches) {
        for (const event of batch) {
          // An edit that got no reply leaves a second end, with no start, under the id of the turn that it spared.
          if (event.type === "turn_started") end = undefined;
          if (event.type === "turn_completed" || event.type === "turn_failed") end ??= event;
          yield event;
        }
      }
    },
  };
}
