import type { ContentBlock, RuntimeEvent, StoredEvent, ToolOutputEvent } from "@vellumai/plugin-api";
import type { TranscriptEntry } from "@vellumai/runtime";
import { useEffect, useState } from "react";
import { pause } from "../src/client/api.js";
import { eventBatches, get, isStatus, path } from "./api.js";
import { toLines } from "./format.js";
import { placeRow, type Row, rowsOf, toRows } from "./rows.js";

const RECONNECT_MS = 1000;
const PAGE_LENGTH = 2000;
/** How much of the end of a running tool's output is shown. */
const PROGRESS_LENGTH = 2000;

export interface ConversationView {
  rows: readonly Row[];
  /** The output so far of each tool that is running. */
  progress: readonly Row[];
  /** The reply that is streaming. */
  draft: Row | null;
  /** Rises with every event that is no delta. */
  version: number;
  connection: "connecting" | "live" | "lost" | "gone";
}

interface TranscriptPage {
  entries: TranscriptEntry[];
  hasMore: boolean;
  cursor: string;
}

const EMPTY: ConversationView = { rows: [], progress: [], draft: null, version: 0, connection: "connecting" };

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
      const { entries, cursor } = await readTranscript(id, signal);
      const milestones = await get<{ events: StoredEvent[] }>(path`conversations/${id}/milestones`, signal);
      const rows = milestones.events.flatMap(rowsOf).reduce(placeRow, entries.flatMap(toRows));
      view = { ...view, rows, progress: [], draft: null, version: view.version + 1 };
      show(view);
      for await (const events of eventBatches(path`conversations/${id}/events?after=${cursor}`, signal)) {
        view = events.reduce(apply, { ...view, connection: "live" });
        show(view);
      }
    } catch (error) {
      if (isStatus(error, 404)) return show({ ...EMPTY, connection: "gone" });
    }
    view = { ...view, connection: "lost" };
    show(view);
    await pause(RECONNECT_MS);
  }
}

/** All of it, and the cursor from which its events go on. */
async function readTranscript(id: string, signal: AbortSignal): Promise<Omit<TranscriptPage, "hasMore">> {
  const url = path`conversations/${id}/messages?limit=${PAGE_LENGTH}`;
  let page = await get<TranscriptPage>(url, signal);
  let { entries, cursor } = page;
  while (page.hasMore && page.entries[0]) {
    page = await get<TranscriptPage>(url + path`&before=${page.entries[0].id}`, signal);
    entries = [...page.entries, ...entries];
  }
  return { entries, cursor };
}

function apply(view: ConversationView, event: RuntimeEvent): ConversationView {
  if (event.type === "tool_output") return { ...view, progress: withOutput(view.progress, event) };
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
    progress: view.progress.filter(({ key, turnId }) =>
      event.type === "tool_result"
        ? key !== event.result.tool_use_id
        : !("exitReason" in event && event.turnId === turnId),
    ),
    draft: endsDraft && view.draft?.turnId === event.turnId ? null : view.draft,
    version: view.version + 1,
  };
}

function withOutput(progress: readonly Row[], { toolUseId: key, turnId, text }: ToolOutputEvent): Row[] {
  const index = progress.findIndex((row) => row.key === key);
  const all = toLines(progress[index]?.content ?? []) + text;
  const row: Row = {
    key,
    turnId,
    role: "progress",
    content: [{ type: "text", text: all.slice(-PROGRESS_LENGTH).toWellFormed() }],
  };
  return index < 0 ? [...progress, row] : progress.with(index, row);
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
