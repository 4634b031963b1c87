import type { RunTrace, Step } from "../../src/recorder.js";
import { count } from "../format.js";

export type Tone = "accent" | "good" | "warn" | "bad" | "plain";

/** One row of the waterfall. */
export interface Line {
  key: string;
  runId: string;
  index: number;
  step: Step;
  /** Milliseconds from the turn's start, without the waits between its runs. */
  start: number;
  ms: number;
  name: string;
  aside: string;
  /** What makes it worth a look, if anything does. */
  note: { text: string; tone: Tone } | null;
}

export function linesOf(runs: readonly RunTrace[]): Line[] {
  let offset = 0;
  return runs.flatMap(({ runId, steps, ms, startedAt }) => {
    const first = Math.min(0, steps[0]?.at ?? 0);
    const end = ms ?? Date.now() - startedAt;
    const origin = offset - first;
    offset = origin + end;
    return steps.map((step, index) => ({
      key: `${runId}/${index}`,
      runId,
      index,
      step,
      start: origin + step.at,
      ms: step.ms ?? Math.max(0, end - step.at),
      ...describe(step),
    }));
  });
}

const FAILURES = { threw: "threw", timeout: "timed out", malformed: "malformed edit" };
/** The fields that do more than edit. */
const EFFECTS: Record<string, string> = {
  refusal: "refused",
  abortReason: "stopped the turn",
  reply: "replied for the model",
  result: "answered for the tool",
  retry: "retried the tool",
};
const VERDICT_TONES = { consent: "good", defer: "warn", reject: "bad", forbid: "bad" } as const;

function describe(step: Step): Pick<Line, "name" | "aside" | "note"> {
  const line = (name: string, aside: string, text?: string | false, tone: Tone = "plain") => ({
    name,
    aside,
    note: text ? { text, tone } : null,
  });
  const trouble =
    step.status === "error" ? (step.errorCode ?? "failed") : step.status === "cancelled" && "cancelled";
  switch (step.type) {
    case "hook": {
      const { plugin, hook, status, failure, decision, changed } = step;
      if (status === "error") {
        return line(plugin, hook, `rolled back${failure ? `: ${FAILURES[failure]}` : ""}`, "bad");
      }
      if (decision && decision !== "approve") return line(plugin, hook, decision, VERDICT_TONES[decision]);
      const effect = changed?.map((field) => EFFECTS[field]).find(Boolean);
      if (effect) return line(plugin, hook, effect, "warn");
      return changed
        ? line(plugin, hook, `changed ${changed.join(", ")}`, "accent")
        : line(plugin, hook, trouble);
    }
    case "model":
      return line(
        step.model,
        step.attempt > 1 ? `attempt ${step.attempt}` : (step.callSite ?? ""),
        trouble,
        "bad",
      );
    case "tool":
      return line(step.name, "tool", trouble, "bad");
    case "subagent":
      return line("subagent", "", "started");
    case "broadcast":
      return line(step.plugin, step.hook, "broadcast");
    case "history_repaired":
      return line(step.plugin, step.problems.join(", "), "history repaired", "warn");
    case "prefix_changed": {
      const name = step.plugin ?? (step.cause === "compaction" ? "compaction" : "embedder");
      return line(name, `${count(step.tokensLost)} tokens`, "broke the cache prefix", "warn");
    }
    case "compacted":
      return line("compaction", step.how, `${count(step.tokensBefore)} → ${count(step.tokensAfter)} tokens`);
    case "request_adapted":
      return line(step.profile, step.changes.join(", "), "request adapted", "warn");
    case "compaction_failed":
      return line("compaction", "", "failed", "bad");
    case "reply_discarded":
      return line("reply", "", "discarded", "warn");
  }
}
