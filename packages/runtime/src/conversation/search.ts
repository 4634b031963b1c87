import type { ListQuery } from "../api/runtime.js";
import { textOf } from "../log/blocks.js";
import { readLog } from "../log/replay.js";
import type { ConversationRecord, Store } from "../store/store.js";

const PAGE = 200;

/** No index serves `search`, so it reads page after page until it has `limit` matches. */
export async function listConversations(
  store: Store,
  { search, ...query }: ListQuery,
): Promise<ConversationRecord[]> {
  if (!search) return store.conversations.list(query);
  const words = fold(search);
  const found: ConversationRecord[] = [];
  for (let { after } = query; ; ) {
    const page = await store.conversations.list({ ...query, after, limit: PAGE });
    for (const record of page) {
      if (found.length === query.limit) return found;
      const has = (text: unknown): boolean => typeof text === "string" && fold(text).includes(words);
      const isNamed = has(record.id) || Object.values(record.metadata).some(has);
      if (isNamed || has(await firstMessage(store, record.id))) found.push(record);
    }
    if (page.length < PAGE) return found;
    after = page.at(-1);
    // SQLite answers without leaving the event loop's turn.
    await new Promise(setImmediate);
  }
}

async function firstMessage(store: Store, id: string): Promise<string> {
  const [entry] = await readLog(store, id, { types: ["import", "message"], limit: 1 });
  if (entry?.type === "import") return textOf(entry.messages[0]?.content ?? []);
  return entry?.type === "message" && !entry.isHidden ? textOf(entry.message.content) : "";
}

function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}
