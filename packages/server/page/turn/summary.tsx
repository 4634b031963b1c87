import type { ReactNode } from "react";
import type { TurnTrace } from "../../src/inspector/turn-trace.js";
import { inWords } from "../exits.js";
import { clip, count, dollars, duration } from "../format.js";
import type { Line } from "./lines.js";

/** How the turn's last run ended, in words and as its code. */
export function Outcome({ trace, isInterrupted }: { trace: TurnTrace; isInterrupted: boolean }): ReactNode {
  const last = trace.events.at(-1);
  const isRunning = trace.runs.some(({ runId, ms }) => ms === undefined && runId !== last?.runId);
  if (isInterrupted) return <span className="badge bad">interrupted</span>;
  if (isRunning || !last || !("exitReason" in last)) return <span className="badge accent">unfinished</span>;
  const tone = last.type === "turn_failed" ? "bad" : last.exitReason === "no_tool_calls" ? "good" : "warn";
  return (
    <span className={`badge ${tone}`}>
      {inWords(last.exitReason)} · <code>{last.exitReason}</code>
    </span>
  );
}

export function Totals({ trace, lines }: { trace: TurnTrace; lines: readonly Line[] }): ReactNode {
  const last = trace.events.at(-1);
  const calls = trace.events.filter((event) => event.type === "model_call");
  const usages =
    last?.type === "turn_completed" || last?.type === "turn_failed"
      ? [last.usage]
      : calls.map(({ usage }) => usage);
  const total = (field: "inputTokens" | "outputTokens" | "cacheReadTokens" | "costUsd"): number =>
    sum(usages.map((usage) => usage[field] ?? 0));
  const attempts = lines.filter(({ step }) => step.type === "model");
  const failed = attempts.filter(({ step }) => step.status === "error").length;
  const made = Math.max(attempts.length, calls.filter(({ plugin }) => !plugin).length);
  const isEstimated = usages.some((usage) => usage.isEstimated);
  const isPriced = usages.every(({ costUsd }) => costUsd !== undefined);
  // Every request has tokens, so none at all means that the provider did not count them.
  const reported = (figure: string): string => {
    if (made > 0 && total("inputTokens") === 0) return "unknown";
    return isEstimated ? `unknown (≈ ${figure})` : figure;
  };
  const figures = {
    Time: duration(Math.max(0, ...lines.map(({ start, ms }) => start + ms))),
    "In hooks": duration(sum(lines.map(({ step, ms }) => (step.type === "hook" ? ms : 0)))),
    "Model calls": `${count(made)}${failed > 0 ? ` (${count(failed)} failed)` : ""}`,
    "Tokens in": reported(count(total("inputTokens"))),
    "Tokens out": reported(count(total("outputTokens"))),
    "Cache hits": isEstimated
      ? "unknown"
      : reported(`${Math.round((100 * total("cacheReadTokens")) / (total("inputTokens") || 1))}%`),
    Cost: isPriced || made === 0 ? reported(dollars(total("costUsd"))) : "unknown",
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

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
