import type { ReactNode } from "react";
import type { Step, StepDetail, TurnTrace } from "../../src/recorder/trace.js";
import { open } from "../address.js";
import { count } from "../format.js";
import { useResource } from "../use-resource.js";
import { Diff } from "./diff.js";
import type { Line } from "./lines.js";
import { Request, Text } from "./request.js";

interface Props {
  traceUrl: string;
  line: Line;
  trace: TurnTrace;
}

export function StepPane({ traceUrl, line, trace }: Props): ReactNode {
  const { step, runId, index, name, aside, note } = line;
  const { value } = useResource<{ detail: StepDetail | null }>(`${traceUrl}/${runId}/${index}`, step.status);
  const detail = value?.detail;
  const toolUseId = "toolUseId" in step ? step.toolUseId : undefined;
  const call = trace.events.find((event) => event.type === "tool_call" && event.call.id === toolUseId);
  const hadText =
    step.type === "model" || step.type === "broadcast" || "changed" in step || "failure" in step;

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it
    <section className="detail" aria-label="Step" tabIndex={0}>
      <header>
        <h3>{name}</h3>
        <span className="muted">{aside}</span>
        {note && <span className={`badge ${note.tone}`}>{note.text}</span>}
      </header>
      <Facts step={step} />
      {detail?.error && <p className="problem">{detail.error}</p>}
      {detail?.changes?.map((change) => (
        <Diff key={change.field} change={change} />
      ))}
      {detail?.broadcast && <Text title="Broadcast" value={detail.broadcast} />}
      {detail?.request && <Request request={detail.request} />}
      {call?.type === "tool_call" && <Text title={`Call to ${call.call.name}`} value={call.call.input} />}
      {hadText && detail === null && (
        <p className="muted">
          {trace.keepsDiffs
            ? "This step's text is not in memory: another process ran it, or newer turns took its place."
            : "Diffs, requests and broadcasts are kept only under vellum-agent inspect, or with recorder({ keepDiffs: true })."}
        </p>
      )}
    </section>
  );
}

function Facts({ step }: { step: Step }): ReactNode {
  switch (step.type) {
    case "hook":
      if (step.status === "error") return <p>None of this hook's edits were kept.</p>;
      if (step.decision) return <p>This gate's decision: {step.decision}.</p>;
      return step.status === "ok" && !step.changed && <p>This hook changed nothing.</p>;
    case "model": {
      const { profile, usage, stopReason } = step;
      const facts = [
        `profile ${profile}`,
        usage && `${count(usage.inputTokens)} in, ${count(usage.outputTokens)} out`,
        usage &&
          `cache: ${count(usage.cacheReadTokens ?? 0)} read, ${count(usage.cacheWriteTokens ?? 0)} written`,
        stopReason,
      ];
      return <p>{facts.filter(Boolean).join(" · ")}</p>;
    }
    case "prefix_changed":
      return (
        <p>
          The request no longer extends the one before it ({step.cause}), so about {count(step.tokensLost)}{" "}
          cached tokens cannot be read.
        </p>
      );
    case "subagent":
      return (
        <button type="button" onClick={() => open(step.conversationId)}>
          Open its conversation
        </button>
      );
    default:
      return null;
  }
}
