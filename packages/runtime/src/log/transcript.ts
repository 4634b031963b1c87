import type { ToolResultEvent } from "@vellumai/plugin-api";
import type { TranscriptEntry, TranscriptQuery } from "../api/runtime.js";
import { AgentError } from "../errors/errors.js";
import type { Store } from "../store/store.js";
import type { LogEntry } from "./entries.js";
import { createMessage, factsOf, reseal } from "./message.js";
import { readLog } from "./replay.js";

const SAID = ["import", "message", "tool_result"];

/** The last `limit` entries before the one named. It reads from the end, and little more than it needs. */
export async function readTranscript(
  store: Store,
  conversationId: string,
  { includeHidden = false, limit = Number.POSITIVE_INFINITY, before }: TranscriptQuery,
): Promise<TranscriptEntry[]> {
  for (let count = 2 * limit + 2; ; count *= 4) {
    const most = Number.isFinite(count) ? { limit: count } : {};
    const entries = await readLog(store, conversationId, { types: SAID, reverse: true, ...most });
    const isWhole = entries.length < count;
    // Results whose reply lies further back are left for a longer read.
    while (entries.at(-1)?.type === "tool_result") entries.pop();
    const said = toTranscript(entries.reverse()).filter(({ isHidden }) => includeHidden || !isHidden);
    const end = before === undefined ? said.length : said.findLastIndex(({ id }) => id === before);
    if (end < 0 && isWhole)
      throw new AgentError("invalid_input", "before: The transcript has no such entry.");
    if (end >= limit || isWhole) return said.slice(Math.max(0, end - limit), end);
  }
}

/** What was said. The results of one reply's calls make one user message, in call order. */
function toTranscript(entries: readonly LogEntry[]): TranscriptEntry[] {
  const transcript: TranscriptEntry[] = [];
  let results: ToolResultEvent[] = [];

  const closeRound = (): void => {
    const reply = transcript.at(-1);
    const last = results.at(-1);
    if (!reply || !last) return;
    const byId = new Map(results.map(({ result }) => [result.tool_use_id, result]));
    const blocks = factsOf(reply.message).callIds.flatMap((id) => byId.get(id) ?? []);
    transcript.push({
      id: `${reply.id}:results`,
      turnId: last.turnId,
      at: last.at,
      message: createMessage("user", blocks),
    });
    results = [];
  };

  for (const entry of entries) {
    if (entry.type === "tool_result") {
      results.push(entry);
    } else if (entry.type === "message") {
      closeRound();
      const { id, turnId, at, message, isHidden } = entry;
      transcript.push({ id, turnId, at, message: reseal(message), ...(isHidden && { isHidden }) });
    } else if (entry.type === "import") {
      for (const [index, message] of entry.messages.entries()) {
        transcript.push({
          id: `${entry.runId}:${index}`,
          turnId: null,
          at: entry.at,
          message: reseal(message),
        });
      }
    }
  }
  closeRound();
  return transcript;
}
