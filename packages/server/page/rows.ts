import type { ContentBlock, RuntimeEvent } from "@vellumai/plugin-api";
import type { TranscriptEntry } from "@vellumai/runtime";
import { EXIT_WORDS } from "./exits.js";
import { count } from "./format.js";

/** A message, a tool's progress or result, a compaction, or how a turn ended early. */
export interface Row {
  key: string;
  turnId: string | null;
  role: "user" | "assistant" | "tool" | "progress" | "compaction" | "ending" | "failure" | "refusal";
  content: readonly ContentBlock[];
  at?: number;
  isHidden?: boolean;
}

/** The exits that leave a reply or its tools unfinished. */
const EARLY_EXIT = /^aborted_|_reached$/;

export function toRows({ id, turnId, at, message, isHidden }: TranscriptEntry): Row[] {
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

/** Puts a row that the transcript lacks among those that it has. A compaction may come in the middle of a turn. */
export function placeRow(rows: readonly Row[], row: Row): Row[] {
  const isEnding = row.role !== "compaction";
  const last = rows.findLastIndex(
    ({ turnId, at = 0 }) => (isEnding && turnId === row.turnId) || at <= (row.at ?? 0),
  );
  return rows.toSpliced(last + 1, 0, row);
}

export function rowsOf(event: RuntimeEvent): Row[] {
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
      if (event.refusal !== undefined) return note("refusal", event.runId, event.at, event.refusal);
      return EARLY_EXIT.test(event.exitReason)
        ? note("ending", event.runId, event.at, `${EXIT_WORDS[event.exitReason]}.`)
        : [];
    case "compacted": {
      const sizes = `from about ${count(event.tokensBefore)} tokens to ${count(event.tokensAfter)}`;
      return note(
        "compaction",
        `compacted/${event.seq}`,
        event.at,
        `The model's history went ${sizes} (${event.step}).`,
      );
    }
    default:
      return [];
  }
}
