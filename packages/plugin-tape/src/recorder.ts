import type { Host, Plugin, PluginFaultEvent } from "@vellumai/plugin-api";
import type { TapeEntry } from "./entries.js";
import { RecentTurns } from "./recent-turns.js";
import { type Outputs, type Position, Recording } from "./recording.js";
import type { RunTrace, StepDetail } from "./trace.js";

export interface RecorderOptions {
  /** Also keeps diffs, requests, broadcasts, error messages and tapes, in memory only. False by default. */
  keepDiffs?: boolean;
  /** About how much memory those may take: 128 MiB. The oldest turns' are dropped first. */
  maxDiffBytes?: number;
}

export interface Traces {
  readonly keepsDiffs: boolean;
  /** A turn's runs, oldest first. */
  runs(conversationId: string, turnId: string): Promise<RunTrace[]>;
  /** The ids of the conversations that this process is running now. */
  running(): string[];
  /** The text behind the step at that index, if this process still holds it. */
  detail(runId: string, step: number): StepDetail | undefined;
  /** The turn's tape so far, if this process received its message and still holds it. */
  tape(conversationId: string, turnId: string): readonly TapeEntry[] | undefined;
  /** The latest errors that escaped plugins, in that turn or outside any. Without `keepDiffs` they have no message. */
  faults(conversationId: string, turnId: string): PluginFaultEvent[];
}

export interface Recorder extends Plugin {
  readonly traces: Traces;
}

export interface TapeRecorder extends Plugin {
  /** The position of the code that calls this. */
  position(): Position | undefined;
}

/** Records each run's hooks, model calls and tools for the inspector. */
export function recorder({
  keepDiffs = false,
  maxDiffBytes = 128 * 1024 * 1024,
}: RecorderOptions = {}): Recorder {
  if (typeof keepDiffs !== "boolean") throw new TypeError("recorder: keepDiffs must be true or false.");
  if (!(maxDiffBytes > 0)) throw new TypeError("recorder: maxDiffBytes must be a positive number.");
  const { plugin, recordings } = recordingPlugin("recorder", () => ({
    storesTraces: true,
    recent: keepDiffs ? new RecentTurns(maxDiffBytes) : undefined,
  }));

  function loaded(): Recording[] {
    if (recordings.size === 0)
      throw new Error("This recorder is not loaded. Add it to the runtime's plugins.");
    return [...recordings.values()];
  }

  const traces: Traces = {
    keepsDiffs: keepDiffs,
    async runs(conversationId, turnId) {
      const found = await Promise.all(loaded().map((each) => each.runs({ conversationId, turnId })));
      // Runtimes that share a store each find the same runs.
      const runs = new Map(found.flat().map((run) => [run.runId, run]));
      return [...runs.values()].sort((a, b) => a.startedAt - b.startedAt);
    },
    running: () => loaded().flatMap((each) => each.running()),
    detail: (runId, step) =>
      loaded()
        .map(({ recent }) => recent?.detail(runId, step))
        .find(Boolean),
    tape: (conversationId, turnId) =>
      loaded()
        .map(({ recent }) => recent?.tape({ conversationId, turnId }))
        .find(Boolean),
    faults: (conversationId, turnId) => loaded().flatMap((each) => each.faults({ conversationId, turnId })),
  };
  return { ...plugin, traces };
}

/** Hands each entry of a tape to `onEntry`, in order, and keeps nothing. Entries share the runtime's frozen messages. */
export function tapeRecorder(onEntry: (entry: TapeEntry) => void): TapeRecorder {
  const { plugin, recordings } = recordingPlugin("tape", () => ({ storesTraces: false, onEntry }));
  return { ...plugin, position: () => [...recordings.values()].map((each) => each.position()).find(Boolean) };
}

/** A plugin with one recording for each runtime that has loaded it. */
function recordingPlugin(
  name: string,
  outputs: () => Outputs,
): { plugin: Plugin; recordings: Map<Host, Recording> } {
  const recordings = new Map<Host, Recording>();
  const plugin: Plugin = {
    name,
    hooks: {
      async init({ host, logger }) {
        const recording = new Recording(host, logger, outputs());
        recordings.set(host, recording);
        await recording.start();
      },
      "conversation-deleted": ({ host, conversationId, tenantId }) =>
        recordings.get(host)?.erase({ type: "conversation_deleted", conversationId }, tenantId),
      "conversations-cleared": ({ host, tenantId }) =>
        recordings.get(host)?.erase({ type: "conversations_cleared" }, tenantId),
      async shutdown({ host }) {
        await recordings.get(host)?.close();
        recordings.delete(host);
      },
    },
    instrument(operation, next, host) {
      const recording = recordings.get(host);
      const isOwn = operation.type === "hook" && operation.plugin === name;
      return recording && !isOwn ? recording.instrument(operation, next) : next();
    },
  };
  return { plugin, recordings };
}
