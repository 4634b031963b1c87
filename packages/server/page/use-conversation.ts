import type { ContentBlock, RuntimeEvent, StoredEvent } from "@vellumai/plugin-api";
import type { TranscriptEntry } from "@vellumai/runtime";
import { useEffect, useState } from "react";
import { ApiError, eventBatches, get, path } from "./api.js";
import { sleep } from "./use-resource.js";

const RECONNECT_MS = 1000;

/** A message, one tool result, or what went wrong. */
export interface Row {
  key: string;
  turnId: string | null;
  role: "user" | "assistant" | "tool" | "failure" | "refusal";
  content: readonly ContentBlock[];
  at?: number;
  isHidden?: boolean;
}

export interface ConversationView {
  rows: readonly Row[];
  /** The reply that is streaming. */
  draft: Row | null;
  /** Rises with every event that is no delta. */
  version: number;
  connection: "connecting" | "live" | "lost" | "gone";
}

const EMPTY: ConversationView = { rows: [], draft: null, version: 0, connection: "connecting" };

/** The transcript, kept current by the event stream. */
export function useConversation(id: string): ConversationView {
  const [view, setView] = useState(EMPTY);
  useEffect(() => {
    const controller = new AbortController();
    void watch(id, controller.signal, setView);
    return () => controller.abort();
  }, [id]);
  return view;
}

async function watch(id: string, signal: AbortSignal, show: (view: ConversationView) => void): Promise<void> {
  let view = EMPTY;
  while (!signal.aborted) {
    try {
      const url = path`conversations/${id}/messages?limit=100000`;
      const { entries, cursor } = await get<{ entries: TranscriptEntry[]; cursor: string }>(url, signal);
      const { events: endings } = await get<{ events: StoredEvent[] }>(
        path`conversations/${id}/failures`,
        signal,
      );
      const rows = endings.flatMap(rowsOf).reduce(placeInTurn, entries.flatMap(toRows));
      view = { ...view, rows, draft: null, version: view.version + 1 };
      show(view);
      for await (const events of eventBatches(path`conversations/${id}/events?after=${cursor}`, signal)) {
        view = events.reduce(apply, { ...view, connection: "live" });
        show(view);
      }
    } catch (error) {
      if (error instanceof ApiError && error.status === 404) return show({ ...EMPTY, connection: "gone" });
    }
    view = { ...view, connection: "lost" };
    show(view);
    await sleep(RECONNECT_MS);
  }
}

function toRows({ id, turnId, at, message, isHidden }: TranscriptEntry): Row[] {
  const results = message.content.filter((block) => block.type === "tool_result");
  const content = message.content.filter((block) => block.type !== "tool_result");
  return [
    ...results.map(
      (result): Row => ({
        key: `${turnId ?? id}/${result.tool_use_id}`,
        turnId,
        at,
        role: "tool",
        content: [result],
      }),
    ),
    ...(content.length > 0 ? [{ key: id, turnId, at, role: message.role, content, isHidden }] : []),
  ];
}

function placeInTurn(rows: readonly Row[], row: Row): Row[] {
  const last = rows.findLastIndex(({ turnId, at = 0 }) => turnId === row.turnId || at <= (row.at ?? 0));
  return rows.toSpliced(last + 1, 0, row);
}

function apply(view: ConversationView, event: RuntimeEvent): ConversationView {
  const more = blockOf(event);
  if (more) {
    const content = withDelta(view.draft?.content ?? [], more);
    return { ...view, draft: { key: "draft", turnId: event.turnId ?? null, role: "assistant", content } };
  }
  const endsDraft = /^(message|reply_discarded|turn_started|turn_completed|turn_failed)$/.test(event.type);
  const kept =
    event.type === "rewound"
      ? view.rows.filter(({ turnId }) => !event.turnIds.includes(turnId ?? ""))
      : view.rows;
  // The transcript is read after its cursor, so the stream can repeat its end.
  const added = rowsOf(event).filter(({ key }) => !kept.some((row) => row.key === key));
  return {
    ...view,
    rows: added.length > 0 ? [...kept, ...added] : kept,
    draft: endsDraft && view.draft?.turnId === event.turnId ? null : view.draft,
    version: view.version + 1,
  };
}

function blockOf(event: RuntimeEvent): ContentBlock | null {
  if (event.type === "text_delta") return { type: "text", text: event.text };
  if (event.type === "thinking_delta") return { type: "thinking", thinking: event.text, signature: "" };
  if (event.type !== "tool_input_delta") return null;
  return { type: "tool_use", id: event.toolUseId, name: event.name, input: {}, unparsedInput: event.text };
}

function withDelta(content: readonly ContentBlock[], more: ContentBlock): ContentBlock[] {
  const last = content.at(-1);
  if (last?.type === "text" && more.type === "text") {
    return content.with(-1, { ...last, text: last.text + more.text });
  }
  if (last?.type === "thinking" && more.type === "thinking") {
    return content.with(-1, { ...last, thinking: last.thinking + more.thinking });
  }
  if (last?.type === "tool_use" && more.type === "tool_use" && last.id === more.id) {
    return content.with(-1, { ...last, unparsedInput: `${last.unparsedInput}${more.unparsedInput}` });
  }
  return [...content, more];
}

function rowsOf(event: RuntimeEvent): Row[] {
  const note = (role: Row["role"], key: string, at: number, text: string): Row[] => [
    { key, turnId: event.turnId ?? null, at, role, content: [{ type: "text", text }] },
  ];
  switch (event.type) {
    case "message":
      return toRows({ ...event, isHidden: event.isHidden || undefined });
    case "tool_result":
      return toRows({ ...event, id: "", message: { role: "user", content: [event.result] } });
    case "turn_failed":
      return note("failure", event.runId, event.at, event.error.message);
    case "turn_completed":
      return event.refusal === undefined ? [] : note("refusal", event.runId, event.at, event.refusal);
    default:
      return [];
  }
}
