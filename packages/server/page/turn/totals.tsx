import type { ReactNode } from "react";
import type { TurnTrace } from "../../src/inspector/turn-trace.js";
import { count, dollars, duration } from "../format.js";
import type { Line } from "./lines.js";

const UNKNOWN = "unknown";

export function Totals({ trace, lines }: { trace: TurnTrace; lines: readonly Line[] }): ReactNode {
  const last = trace.events.at(-1);
  return (
    <>
      <dl className="totals">
        {Object.entries({ ...timesOf(trace, lines), ...usageOf(trace, lines) }).map(([name, value]) => (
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

function timesOf({ events, runs }: TurnTrace, lines: readonly Line[]): Record<string, string> {
  const isWhole =
    runs.length > 0 &&
    events.every(({ type, runId }) => type !== "turn_started" || runs.some((run) => run.runId === runId));
  const shown = (ms: number): string => (isWhole ? duration(ms) : atLeast(ms, duration));
  return {
    Time: shown(Math.max(0, ...lines.map(({ start, ms }) => start + ms))),
    "In hooks": shown(sum(lines.map(({ step, ms }) => (step.type === "hook" ? ms : 0)))),
  };
}

function usageOf({ events, runs, subagentCalls }: TurnTrace, lines: readonly Line[]): Record<string, string> {
  const last = events.at(-1);
  const own = events.filter((event) => event.type === "model_call");
  const usages =
    last && "approvals" in last ? [last.usage] : [...own, ...subagentCalls].map(({ usage }) => usage);
  const total = (field: "inputTokens" | "outputTokens" | "cacheReadTokens" | "costUsd"): number =>
    sum(usages.map((usage) => usage[field] ?? 0));

  const attempts = lines.filter(({ step }) => step.type === "model");
  const failed = attempts.filter(({ step }) => step.status === "error").length;
  const bySubagents = subagentCalls.filter(({ plugin }) => !plugin).length;
  const made = Math.max(attempts.length, own.filter(({ plugin }) => !plugin).length) + bySubagents;
  const asides = [
    failed > 0 && `${count(failed)} failed`,
    bySubagents > 0 && `${count(bySubagents)} by subagents`,
  ].filter(Boolean);

  // A run that has not ended, and is not under way here, may have made a call that nothing has counted.
  const isWhole = events.every(
    ({ type, runId }) =>
      type !== "turn_started" ||
      [...runs, ...events.filter((event) => "exitReason" in event)].some((each) => each.runId === runId),
  );
  const isEstimated = usages.some((usage) => usage.isEstimated);
  // Every request has tokens, so none at all means that the provider did not count them.
  const isUncounted = total("inputTokens") === 0 && (made > 0 || !isWhole);
  const shown = (value: number, format: (value: number) => string): string => {
    if (isUncounted) return UNKNOWN;
    if (isEstimated) return `${UNKNOWN} (≈ ${format(value)})`;
    return isWhole ? format(value) : atLeast(value, format);
  };
  const hits = Math.round((100 * total("cacheReadTokens")) / (total("inputTokens") || 1));
  return {
    "Model calls":
      (isWhole ? count(made) : atLeast(made, count)) + (asides.length > 0 ? ` (${asides.join(", ")})` : ""),
    "Tokens in": shown(total("inputTokens"), count),
    "Tokens out": shown(total("outputTokens"), count),
    "Cache hits": isEstimated || isUncounted ? UNKNOWN : `${hits}%`,
    Cost:
      made === 0 || usages.every(({ costUsd }) => costUsd !== undefined)
        ? shown(total("costUsd"), dollars)
        : UNKNOWN,
  };
}

function atLeast(value: number, format: (value: number) => string): string {
  return value === 0 ? UNKNOWN : `≥ ${format(value)}`;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
