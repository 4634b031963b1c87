import { AgentError, keyedTurnId, type RuntimeMethods } from "../public.js";
import { replyId } from "./parts.js";

/** An edit, or a call of `regenerate`. */
interface Redo {
  /** The last message that the client kept. */
  keptId: string;
  isEdit: boolean;
  /** The last message that the client had before it dropped the rest, if it says. */
  seenId: string | null | undefined;
}

/**
 * Decides between continuing a turn that failed and replacing one, and refuses to erase a turn that the client may
 * not have seen. Gives neither for a message that was never accepted.
 */
export async function planRedo(
  { conversations }: RuntimeMethods,
  id: string,
  { keptId, isEdit, seenId }: Redo,
): Promise<{ retries?: string; replaces?: string; lastTurnId?: string }> {
  // The inbox is read first, because a turn moves from there to the log.
  const queued = (await conversations.queued(id)).map(({ turnId }) => turnId);
  const [started] = await conversations.events(id, { types: ["turn_started"], reverse: true, limit: 1 });
  const last = queued.at(-1) ?? started?.turnId;
  if (last === undefined) return {};
  // The client has seen a started turn if it names the reply, and a queued turn if it names the message.
  const hasSeenLast =
    seenId === replyId(last) ||
    (queued.length > 0 && !!seenId && [seenId, keyedTurnId(id, seenId)].includes(last));

  let replaces: string | undefined;
  for (const turnId of [keyedTurnId(id, keptId), keptId]) {
    const [start] = await conversations.events(id, { turnId, types: ["turn_started"], limit: 1 });
    if (start || queued.includes(turnId)) replaces ??= turnId;
  }
  // A hidden prompt's turn has no message to keep, so the client has kept the reply before it.
  const isAboutLast = replaces === last || (hasSeenLast && keptId.endsWith(replyId("")));
  const events = await conversations.events(id, {
    turnId: isAboutLast ? last : (replaces ?? last),
    types: ["turn_started", "tool_call", "turn_failed"],
  });
  const hasFailed = events.at(-1)?.type === "turn_failed";
  if (!isEdit && isAboutLast && hasFailed) return { retries: last };

  // "Try again" must not run a tool twice, after a lost connection or for a failure that can no longer be continued.
  const repeatsTool = !isEdit && events.some((event) => event.type === "tool_call" && event.willRun);
  const mayReplace = hasSeenLast ? !(repeatsTool && hasFailed) : replaces === last && !repeatsTool;
  if (!replaces || mayReplace) return { replaces, lastTurnId: last };
  const message = "This would erase a turn that the client has not seen. It must name that in lastMessageId.";
  throw new AgentError("conversation_changed", message);
}
