import type { ConversationInfo } from "@vellumai/runtime";
import { useMemo, useRef, useState } from "react";
import { path } from "./api.js";
import { useResource } from "./use-resource.js";

/** A conversation as the API gives it. */
export type Info = ConversationInfo & { title?: string; isInterrupted: boolean; canChange: boolean };

export interface ConversationList {
  conversations: readonly Info[];
  error: Error | undefined;
  isLoading: boolean;
  search: string;
  setSearch(text: string): void;
  /** Given if there are older ones that can be listed. */
  showMore: (() => void) | undefined;
}

const PAGE_LENGTH = 100;
const MAX_LISTED = 500;

/** The conversations, each in the place where it was first seen, so that none moves under the pointer. */
export function useConversations(version: number): ConversationList {
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(PAGE_LENGTH);
  const filter = search.trim() && path`&search=${search.trim().toWellFormed()}`;
  const url = path`conversations?titles=true&limit=${limit}` + filter;
  const { value, error } = useResource<{ conversations: Info[]; cursor: string | null }>(
    url,
    version,
    () => 3000,
  );
  const places = useRef(new Map<string, number>()).current;
  // The last answer stands in while the next search is under way.
  const last = useRef(value);
  last.current = value ?? last.current;
  const found = last.current?.conversations;

  const conversations = useMemo(() => {
    for (const { id, updatedAt } of found ?? []) if (!places.has(id)) places.set(id, updatedAt);
    const placeOf = ({ id }: Info): number => places.get(id) ?? 0;
    return (found ?? []).toSorted((a, b) => placeOf(b) - placeOf(a) || (a.id < b.id ? 1 : -1));
  }, [found, places]);

  const showMore = value?.cursor && limit < MAX_LISTED ? () => setLimit(MAX_LISTED) : undefined;
  return { conversations, error, isLoading: !found && !error, search, setSearch, showMore };
}
