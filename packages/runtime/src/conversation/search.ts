import type { ListQuery } from "../api/runtime.js";
import { textOf } from "../log/blocks.js";
import { readLog } from "../log/replay.js";
import type { ConversationRecord, Store } from "../store/store.js";

const PAGE = 200;
/** In other scripts a word may have no space before it, or a prefix joined to it. */
const SPACED = String.raw`[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{N}]`;

/** No index serves `search`, so it reads page after page until it has `limit` matches. */
export async function listConversations(store: Store, given: ListQuery): Promise<ConversationRecord[]> {
  const { search, ...query } = given;
  if (!search) return store.conversations.list(query);
  const words = fold(search).split(/\s+/).filter(Boolean).map(patternOf);
  const found: ConversationRecord[] = [];
  for (let { after } = query; ; ) {
    const page = await store.conversations.list({ ...query, after, limit: PAGE });
    for (const record of page) {
      if (found.length === query.limit) return found;
      if (fold(record.id).includes(fold(search)) || (await hasAll(store, record, words))) found.push(record);
    }
    if (page.length < PAGE) return found;
    after = page.at(-1);
    // SQLite is synchronous, so a long search must yield to the event loop.
    await new Promise(setImmediate);
  }
}

/** Whether each word is in the title or in some visible message. It reads no further than it must. */
async function hasAll(store: Store, { id, metadata }: ConversationRecord, words: RegExp[]): Promise<boolean> {
  let missing = words;
  const read = (text: string): void => {
    const folded = fold(text);
    missing = missing.filter((word) => !word.test(folded));
  };
  if (typeof metadata.title === "string") read(metadata.title);
  for (let after = 0; missing.length > 0; ) {
    const entries = await readLog(store, id, { types: ["import", "message"], after, limit: PAGE });
    for (const entry of entries) {
      if (entry.type === "import") for (const { content } of entry.messages) read(textOf(content));
      if (entry.type === "message" && !entry.isHidden) read(textOf(entry.message.content));
      after = entry.seq;
    }
    if (entries.length < PAGE) break;
  }
  return missing.length === 0;
}

/** Finds a word that starts with this one. */
function patternOf(word: string): RegExp {
  const start = `(?!(?<=${SPACED})${SPACED})`;
  return new RegExp(start + word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "u");
}

function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}
