import type { ReactNode } from "react";
import type { TurnTrace } from "../../src/inspector/turn-trace.js";
import { EXIT_WORDS } from "../exits.js";
import { clip } from "../format.js";
import type { Line } from "./lines.js";

/** How the turn's last run ended, in words and as its code. */
export function Outcome({ trace, isInterrupted }: { trace: TurnTrace; isInterrupted: boolean }): ReactNode {
  const last = trace.events.at(-1);
  const isRunning = trace.runs.some(({ runId, ms }) => ms === undefined && runId !== last?.runId);
  if (isInterrupted) return <span className="badge bad">interrupted</span>;
  if (last?.type === "compacted" && !trace.events.some(({ type }) => type === "turn_started"))
    return <span className="badge good">Compacted by hand</span>;
  if (isRunning || !last || !("exitReason" in last)) return <span className="badge accent">unfinished</span>;
  const tone = last.type === "turn_failed" ? "bad" : last.exitReason === "no_tool_calls" ? "good" : "warn";
  return (
    <span className={`badge ${tone}`}>
      {EXIT_WORDS[last.exitReason]} · <code>{last.exitReason}</code>
    </span>
  );
}

const FAULTS = {
  unhandled_rejection: "left a rejected promise unhandled",
  uncaught_exception: "threw outside its call",
  process_ended: "lost its process",
};

/** Errors that escaped a plugin, and that the runtime contained. */
export function Faults({ trace }: { trace: TurnTrace }): ReactNode {
  const sentences = trace.faults.map(({ plugin, hook, tool, cause, message, turnId }) => {
    const who = [plugin, hook ?? tool].filter(Boolean).join(", ");
    return `Plugin fault${turnId ? "" : ", outside any turn"}: ${who} ${FAULTS[cause]}. ${clip(message, 500)}`;
  });
  return sentences.length > 0 && <p className="problem faults">{[...new Set(sentences)].join("\n")}</p>;
}

interface FindingsProps {
  lines: readonly Line[];
  selected: string | null;
  onSelect(line: Line): void;
}

/** Who did what, once each. A click goes to the step, and another to the next one like it. */
export function Findings({ lines, selected, onSelect }: FindingsProps): ReactNode {
  const noted = lines.filter(({ note }) => note);
  const groups = [...Map.groupBy(noted, ({ name, note }) => `${name} ${note?.text}`)];
  return (
    <div className="findings">
      {groups.map(([label, group]) => {
        const at = group.findIndex(({ key }) => key === selected);
        const next = group[(at + 1) % group.length] as Line;
        return (
          <button
            key={label}
            type="button"
            className={`badge ${next.note?.tone}`}
            aria-pressed={at >= 0}
            onClick={() => onSelect(next)}
          >
            <b>{next.name}</b> {next.note?.text}
            {group.length > 1 && ` ×${group.length}`}
          </button>
        );
      })}
    </div>
  );
}
