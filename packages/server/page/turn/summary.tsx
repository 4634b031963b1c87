import type { Usage } from "@vellumai/plugin-api";
import type { ReactNode } from "react";
import type { TurnTrace } from "../../src/recorder/trace.js";
import { count, duration } from "../format.js";
import type { Line } from "./lines.js";

/** The exit reason of the turn's last run. */
export function Outcome({ trace }: { trace: TurnTrace }): ReactNode {
  const last = trace.events.at(-1);
  const isRunning = trace.runs.some(({ runId, ms }) => ms === undefined && runId !== last?.runId);
  if (isRunning || !last || !("exitReason" in last)) return <span className="badge accent">unfinished</span>;
  const tone = last.type === "turn_failed" ? "bad" : last.exitReason === "no_tool_calls" ? "good" : "warn";
  return <span className={`badge ${tone}`}>{last.exitReason}</span>;
}

export function Totals({ trace, lines }: { trace: TurnTrace; lines: readonly Line[] }): ReactNode {
  const last = trace.events.at(-1);
  const calls = trace.events.filter((event) => event.type === "model_call");
  const tokens = (field: keyof Usage): number =>
    last && "usage" in last && "exitReason" in last
      ? (last.usage[field] ?? 0)
      : sum(calls.map(({ usage }) => usage[field] ?? 0));
  const input = tokens("inputTokens");
  const cached = tokens("cacheReadTokens");
  const figures = {
    Time: duration(Math.max(0, ...lines.map(({ start, ms }) => start + ms))),
    "In hooks": duration(sum(lines.map(({ step, ms }) => (step.type === "hook" ? ms : 0)))),
    "Model calls": count(calls.length),
    "Tokens in": count(input),
    "Tokens out": count(tokens("outputTokens")),
    "Cache hits": `${Math.round((100 * cached) / (input || 1))}%`,
  };
  return (
    <>
      <dl className="totals">
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {last?.type === "turn_failed" && <p className="problem">{last.error.message}</p>}
    </>
  );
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

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
