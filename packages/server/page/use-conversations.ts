import { useMemo, useRef, useState } from "react";
import type { ConversationPage, ShownConversation } from "../src/api/conversations.js";
import { pause } from "../src/client/api.js";
import { get, path } from "./api.js";
import { useResource } from "./use-resource.js";

export interface ConversationList {
  conversations: readonly ShownConversation[];
  error: Error | undefined;
  isLoading: boolean;
  search: string;
  setSearch(text: string): void;
  /** Given if there are older ones that can be listed. */
  showMore: (() => void) | undefined;
}

const FIRST_PAGE = 100;
const LATER_PAGE = 500;
const TYPING_MS = 200;

/** Follows the cursor through that many pages. */
async function loadPages(url: string, pages: number, signal: AbortSignal): Promise<ConversationPage> {
  // The next key that is typed aborts this search before it is sent.
  if (url.includes("&search=")) await pause(TYPING_MS);
  let { conversations, cursor } = await get<ConversationPage>(`${url}&limit=${FIRST_PAGE}`, signal);
  for (let loaded = 1; loaded < pages && cursor !== null; loaded++) {
    const next = await get<ConversationPage>(url + path`&limit=${LATER_PAGE}&cursor=${cursor}`, signal);
    [conversations, cursor] = [[...conversations, ...next.conversations], next.cursor];
  }
  return { conversations, cursor };
}

/** True while another process holds the conversation, which may be alive or may have just died. */
export function isRunningElsewhere(info: ShownConversation | undefined): boolean {
  return info?.status === "running" && !info.isInterrupted && !info.isRunningHere;
}

/** The conversations, each in the place where it was first seen, so that none moves under the pointer. */
export function useConversations(version: number): ConversationList {
  const [search, setSearch] = useState("");
  const [pages, setPages] = useState(1);
  const filter = search.trim() && path`&search=${search.trim().toWellFormed()}`;
  const url = `conversations?titles=true${filter}`;
  const { value, error } = useResource<ConversationPage>(
    `${url}#${pages}`,
    version,
    // A search reads every message, so it is not repeated often.
    () => (filter ? 30_000 : 3000),
    (_, signal) => loadPages(url, pages, signal),
  );
  const places = useRef(new Map<string, number>()).current;
  // The last answer stands in while the next search is under way.
  const last = useRef(value);
  last.current = value ?? last.current;
  const found = last.current?.conversations;

  const conversations = useMemo(() => {
    for (const { id, updatedAt } of found ?? []) if (!places.has(id)) places.set(id, updatedAt);
    const placeOf = ({ id }: ShownConversation): number => places.get(id) ?? 0;
    return (found ?? []).toSorted((a, b) => placeOf(b) - placeOf(a) || (a.id < b.id ? 1 : -1));
  }, [found, places]);

  const showMore = value?.cursor ? () => setPages(pages + 1) : undefined;
  return { conversations, error, isLoading: !found && !error, search, setSearch, showMore };
}
