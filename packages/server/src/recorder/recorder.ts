import type { Host, Plugin, PluginFaultEvent } from "@vellumai/plugin-api";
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
  /** The latest errors that escaped plugins, in that turn or outside any. Without `keepDiffs` they have no message. */
  faults(conversationId: string, turnId: string): PluginFaultEvent[];
}

export interface Recorder extends Plugin {
  readonly traces: Traces;
}

const NAME = "recorder";
const SWEEP_MS = 10_000;

/** Records each run's hooks, model calls and tools for the inspector. */
export function recorder({
  keepDiffs = false,
  maxDiffBytes = 128 * 1024 * 1024,
}: RecorderOptions = {}): Recorder {
  if (typeof keepDiffs !== "boolean") throw new TypeError("recorder: keepDiffs must be true or false.");
  if (!(maxDiffBytes > 0)) throw new TypeError("recorder: maxDiffBytes must be a positive number.");
  const loads = new Map<Host, { recording: Recording; sweeper: NodeJS.Timeout | undefined }>();

  function recordings(): Recording[] {
    if (loads.size === 0) throw new Error("This recorder is not loaded. Add it to the runtime's plugins.");
    return [...loads.values()].map(({ recording }) => recording);
  }

  return {
    name: NAME,
    traces: {
      keepsDiffs: keepDiffs,
      async runs(conversationId, turnId) {
        const found = await Promise.all(recordings().map((each) => each.runs(conversationId, turnId)));
        // Runtimes that share a store each find the same runs.
        const runs = new Map(found.flat().map((run) => [run.runId, run]));
        return [...runs.values()].sort((a, b) => a.startedAt - b.startedAt);
      },
      detail: (runId, step) => recordings().flatMap((each) => each.detail(runId, step) ?? [])[0],
      faults: (conversationId, turnId) => recordings().flatMap((each) => each.faults(conversationId, turnId)),
    },
    hooks: {
      init({ host, logger }) {
        const recording = new Recording(host, logger, keepDiffs ? new Details(maxDiffBytes) : null);
        host.subscribe((event) => recording.hear(event));
        const sweeper = keepDiffs ? setInterval(() => recording.sweep(), SWEEP_MS).unref() : undefined;
        loads.set(host, { recording, sweeper });
      },
      "conversation-deleted"({ host, conversationId }) {
        loads.get(host)?.recording.forget((owner) => owner.conversationId === conversationId);
      },
      "conversations-cleared": ({ host }) => loads.get(host)?.recording.forget(() => true),
      async shutdown({ host }) {
        const load = loads.get(host);
        clearInterval(load?.sweeper);
        await load?.recording.flush();
        loads.delete(host);
      },
    },
    instrument(operation, next, host) {
      const recording = loads.get(host)?.recording;
      if (!recording || (operation.type === "hook" && operation.plugin === NAME)) return next();
      return operation.type === "run"
        ? recording.run(operation.scope, next)
        : recording.work(operation, next);
    },
  };
}
