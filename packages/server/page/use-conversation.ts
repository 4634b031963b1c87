import type { ContentBlock, RuntimeEvent } from "@vellumai/plugin-api";
import type { TranscriptEntry } from "@vellumai/runtime";
import { useEffect, useState } from "react";
import { ApiError, eventBatches, get, path } from "./api.js";
import { sleep } from "./use-resource.js";

const RECONNECT_MS = 1000;

/** A message, or one tool result. */
export interface Row {
  key: string;
  turnId: string | null;
  role: "user" | "assistant" | "tool" | "failure";
  content: readonly ContentBlock[];
  at?: number;
  isHidden?: boolean;
}

export interface ConversationView {
  rows: readonly Row[];
  /** The reply that is streaming. */
  draft: { turnId: string; text: string; thinking: string } | null;
  /** Rises with every event that is no delta. */
  version: number;
  connection: "connecting" | "live" | "gone";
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
      const url = path`conversations/${id}/messages`;
      const { entries, lastSeq } = await get<{ entries: TranscriptEntry[]; lastSeq: number }>(url, signal);
      view = { ...view, rows: entries.flatMap(toRows), draft: null, version: view.version + 1 };
      show(view);
      for await (const events of eventBatches(path`conversations/${id}/events?after=${lastSeq}`, signal)) {
        view = events.reduce(apply, { ...view, connection: "live" });
        show(view);
      }
    } catch (error) {
      if (error instanceof ApiError && error.status === 404) return show({ ...EMPTY, connection: "gone" });
    }
    view = { ...view, connection: "connecting" };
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

function apply(view: ConversationView, event: RuntimeEvent): ConversationView {
  if (event.type === "text_delta" || event.type === "thinking_delta") {
    const draft = view.draft ?? { turnId: event.turnId, text: "", thinking: "" };
    const field = event.type === "text_delta" ? "text" : "thinking";
    return { ...view, draft: { ...draft, [field]: draft[field] + event.text } };
  }
  const endsDraft = event.type === "message" || event.type === "reply_discarded" || "exitReason" in event;
  return {
    ...view,
    rows: rowsAfter(view.rows, event),
    draft: endsDraft ? null : view.draft,
    version: view.version + 1,
  };
}

function rowsAfter(rows: readonly Row[], event: RuntimeEvent): readonly Row[] {
  // The transcript is read after its `lastSeq`, so the stream can repeat its end.
  const withNew = (more: Row[]): Row[] => [
    ...rows,
    ...more.filter(({ key }) => !rows.some((row) => row.key === key)),
  ];
  switch (event.type) {
    case "message":
      return withNew(toRows({ ...event, isHidden: event.isHidden || undefined }));
    case "tool_result":
      return withNew(
        toRows({ ...event, id: "", isHidden: undefined, message: { role: "user", content: [event.result] } }),
      );
    case "turn_failed": {
      const { runId, turnId, at, error } = event;
      return withNew([
        { key: runId, turnId, at, role: "failure", content: [{ type: "text", text: error.message }] },
      ]);
    }
    case "rewound":
      return rows.filter(({ turnId }) => !event.turnIds.includes(turnId ?? ""));
    default:
      return rows;
  }
}
