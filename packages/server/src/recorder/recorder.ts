import type { Plugin } from "@vellumai/plugin-api";
import { Details } from "./details.js";
import { Recording } from "./recording.js";
import type { RunTrace, StepDetail } from "./trace.js";

export interface RecorderOptions {
  /** Also keeps diffs, requests, broadcasts and error messages, in memory only. False by default. */
  keepDiffs?: boolean;
  /** About how much memory those may take: 128 MiB. The oldest are dropped first. */
  maxDiffBytes?: number;
}

export interface Traces {
  readonly keepsDiffs: boolean;
  /** A turn's runs, oldest first. */
  runs(conversationId: string, turnId: string): Promise<RunTrace[]>;
  /** The text behind the step at that index, if this process still holds it. */
  detail(runId: string, step: number): StepDetail | undefined;
}

export interface Recorder extends Plugin {
  readonly traces: Traces;
}

const NAME = "recorder";
const SWEEP_MS = 10_000;

/** Records each run's hooks, model calls and tools for the inspector. One serves one runtime. */
export function recorder({
  keepDiffs = false,
  maxDiffBytes = 128 * 1024 * 1024,
}: RecorderOptions = {}): Recorder {
  if (typeof keepDiffs !== "boolean") throw new TypeError("recorder: keepDiffs must be true or false.");
  if (!(maxDiffBytes > 0)) throw new TypeError("recorder: maxDiffBytes must be a positive number.");
  let recording: Recording | undefined;
  let sweeper: NodeJS.Timeout | undefined;

  function loaded(): Recording {
    if (!recording) throw new Error("This recorder is not loaded. Add it to the runtime's plugins.");
    return recording;
  }

  return {
    name: NAME,
    traces: {
      keepsDiffs: keepDiffs,
      runs: async (conversationId, turnId) => loaded().runs(conversationId, turnId),
      detail: (runId, step) => loaded().detail(runId, step),
    },
    hooks: {
      init({ host, logger }) {
        if (recording) throw new Error("This recorder is in use. Call recorder() once for each runtime.");
        const started = new Recording(host, logger, keepDiffs ? new Details(maxDiffBytes) : null);
        host.subscribe((event) => started.hear(event));
        if (keepDiffs) sweeper = setInterval(() => started.sweep(), SWEEP_MS).unref();
        recording = started;
      },
      "conversation-deleted"({ conversationId }) {
        recording?.forget((owner) => owner.conversationId === conversationId);
      },
      "conversations-cleared": () => recording?.forget(() => true),
      async shutdown() {
        clearInterval(sweeper);
        await recording?.flush();
        recording = undefined;
      },
    },
    instrument(operation, next) {
      if (!recording || (operation.type === "hook" && operation.plugin === NAME)) return next();
      return operation.type === "run"
        ? recording.run(operation.scope, next)
        : recording.work(operation, next);
    },
  };
}
