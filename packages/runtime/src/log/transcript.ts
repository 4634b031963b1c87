import type { ToolResultEvent } from "@vellumai/plugin-api";
import type { TranscriptEntry, TranscriptQuery } from "../api/runtime.js";
import { AgentError } from "../errors/errors.js";
import type { Store } from "../store/store.js";
import type { LogEntry } from "./entries.js";
import { createMessage, factsOf, reseal } from "./message.js";
import { findEntry, readLog } from "./replay.js";

const SAID = ["import", "message", "tool_result"] as const;

/** The last `limit` entries before the one named. It reads from the end, and holds little more than it gives. */
export async function readTranscript(
  store: Store,
  id: string,
  query: TranscriptQuery,
): Promise<TranscriptEntry[]> {
  const { includeHidden = false, limit = Infinity, before, maxBytes } = query;
  // A prompt has its turn's id, so the store can find it without a scan.
  const opened = before ? await findEntry(store, id, "turn_opened", { turnId: before }) : undefined;
  let isReached = before === undefined || opened !== undefined;
  const batchSize = maxBytes === undefined ? Math.min(2 * limit + 2, 1000) : 16;
  const page: TranscriptEntry[] = [];
  let bytes = 0;
  for await (const entry of newestFirst(store, id, batchSize, opened?.seq)) {
    if (isReached && page.length < limit && (includeHidden || !entry.isHidden)) {
      page.push(entry);
      if (maxBytes !== undefined) bytes += JSON.stringify(entry.message).length;
    }
    isReached ||= entry.id === before;
    if (isReached && (page.length === limit || bytes > (maxBytes ?? bytes))) break;
  }
  if (!isReached) throw new AgentError("invalid_input", "before: The transcript has no such entry.");
  return page.reverse();
}

/** The results of one reply's calls make one user message, in call order. */
async function* newestFirst(
  store: Store,
  id: string,
  limit: number,
  before?: number,
): AsyncGenerator<TranscriptEntry> {
  const results: ToolResultEvent[] = [];
  let batch: LogEntry[];
  do {
    batch = await readLog(store, id, { types: SAID, reverse: true, limit, before });
    for (const entry of batch) {
      before = entry.seq;
      if (entry.type === "tool_result") results.push(entry);
      if (entry.type === "message") {
        const { id, turnId, at, message, isHidden } = entry;
        const said = { id, turnId, at, message: reseal(message), ...(isHidden && { isHidden }) };
        yield* resultsEntry(said, results.splice(0));
        yield said;
      }
      if (entry.type !== "import") continue;
      for (const [index, message] of [...entry.messages.entries()].reverse()) {
        yield { id: `${entry.runId}:${index}`, turnId: null, at: entry.at, message: reseal(message) };
      }
    }
  } while (batch.length === limit);
}

function resultsEntry(reply: TranscriptEntry, newestFirst: ToolResultEvent[]): TranscriptEntry[] {
  const [last] = newestFirst;
  if (!last) return [];
  const byId = new Map(newestFirst.reverse().map(({ result }) => [result.tool_use_id, result]));
  const blocks = factsOf(reply.message).callIds.flatMap((id) => byId.get(id) ?? []);
  const { turnId, at } = last;
  return [{ id: `${reply.id}:results`, turnId, at, message: createMessage("user", blocks) }];
}
