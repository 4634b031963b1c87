import { createElement, Fragment, type ReactNode, useEffect, useRef } from "react";
import type { TurnTrace } from "../../src/inspector/turn-trace.js";
import type { Step, StepDetail } from "../../src/recorder.js";
import { open } from "../address.js";
import { Blocks } from "../chat/message-row.js";
import { clip, count, dollars } from "../format.js";
import { useResource } from "../use-resource.js";
import { Detail } from "./detail.js";
import { Diff } from "./diff.js";
import type { Line } from "./lines.js";
import { Request, Text } from "./request.js";

interface Props {
  traceUrl: string;
  line: Line;
  trace: TurnTrace;
  onClose(): void;
}

export function StepPane({ traceUrl, line, trace, onClose }: Props): ReactNode {
  const { step, runId, index, name, aside, note } = line;
  const { value } = useResource<{ detail: StepDetail | null }>(`${traceUrl}/${runId}/${index}`, step.status);
  const detail = value?.detail;
  const toolUseId = "toolUseId" in step ? step.toolUseId : undefined;
  const call = trace.events.find((event) => event.type === "tool_call" && event.call.id === toolUseId);
  const result = trace.events.find(
    (event) => event.type === "tool_result" && event.result.tool_use_id === toolUseId,
  );
  const pane = useRef<HTMLElement>(null);
  // The pane grows when its detail arrives.
  useEffect(() => {
    const firstChange = pane.current?.querySelector("mark, ins, del");
    for (const element of [pane.current, firstChange]) element?.scrollIntoView({ block: "nearest" });
  }, [value !== undefined]);
  const hadText =
    step.type === "model" || step.type === "broadcast" || "changed" in step || "failure" in step;
  const heading = (
    <>
      <h3>{name}</h3>
      <span className="muted">{aside}</span>
      {note && <span className={`badge ${note.tone}`}>{note.text}</span>}
    </>
  );

  return (
    <Detail ref={pane} label="Step" heading={heading} onClose={onClose}>
      <Facts step={step} />
      {detail?.error && <pre className="problem">{clip(detail.error, 20_000)}</pre>}
      {createElement(
        Fragment,
        null,
        ...(detail?.changes ?? []).map((change) => createElement(Diff, { change })),
      )}
      {detail?.broadcast && <Text title="Broadcast" value={detail.broadcast} />}
      {detail?.request && <Request model={name} request={detail.request} />}
      {call?.type === "tool_call" && <Text title={`Call to ${call.call.name}`} value={call.call.input} />}
      {result?.type === "tool_result" && (
        <Text title={result.result.is_error ? "Result, an error" : "Result"} value={result.result.content} />
      )}
      {result?.type === "tool_result" && <Blocks blocks={result.result.contentBlocks} />}
      {hadText && detail === null && (
        <p className="muted">
          {trace.keepsDiffs
            ? "This step's text is not in memory: it ran in another process or before a restart, or newer turns took its place."
            : "Diffs, requests and broadcasts are kept only under vellum-agent inspect, or with recorder({ keepDiffs: true })."}
        </p>
      )}
    </Detail>
  );
}

function Facts({ step }: { step: Step }): ReactNode {
  switch (step.type) {
    case "hook":
      if (step.status === "error") return <p>None of this hook's edits were kept.</p>;
      if (step.decision) return <p>This gate's decision: {step.decision}.</p>;
      if (step.calls) return <p>It ran {count(step.calls)} times as the text streamed.</p>;
      return step.status === "ok" && !step.changed && <p>This hook changed nothing.</p>;
    case "model": {
      const { profile, stopReason } = step;
      const usage = step.usage?.inputTokens && !step.usage.isEstimated ? step.usage : undefined;
      const facts = [
        `profile ${profile}`,
        usage ? `${count(usage.inputTokens)} in, ${count(usage.outputTokens)} out` : "tokens unknown",
        usage?.costUsd !== undefined && dollars(usage.costUsd),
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
