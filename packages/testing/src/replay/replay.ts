import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import type { RunSnapshot } from "@vellumai/plugin-api";
import { readTape, type TapeEntry, writeTape } from "@vellumai/plugin-tape";
import type { RuntimeOptions } from "@vellumai/runtime";
import { detach } from "../detach.js";
import { type LoadFailure, loadFailures, missingHooks, newFailures } from "./breakage.js";
import { Comparison, type ReplayDifference } from "./compare.js";
import { masking } from "./mask.js";
import { Stage } from "./stage.js";
import { conversationKeyOf, ofType, turnsOf, withoutRestating } from "./turns.js";

/** `tools` replace the recorded tools of the same names. No tool runs, whoever provides it. `systemPrompt` replaces the recorded one. */
export interface ReplayOptions extends Pick<RuntimeOptions, "plugins" | "tools" | "systemPrompt" | "logger"> {
  /** The `problems` that loading the plugins gave. Each error is a difference. */
  problems?: readonly LoadFailure[];
  /**
   * Plugins whose recorded edits are repeated if they are not in `plugins`. By default, those that
   * `createAgent` and the command add. Any other plugin that is left out counts as removed.
   */
  fromTape?: readonly string[];
}

export interface ReplayReport {
  /** Turns that were played. */
  readonly turns: number;
  /** Turns that cannot be repeated, because they were cancelled, suspended, taken over or cut off by a crash. */
  readonly skipped: number;
  readonly differences: readonly ReplayDifference[];
  /** Where and why the run left the tape and was stopped; otherwise null. */
  readonly departure: string | null;
  /** True if every request, verdict and reply was as recorded. */
  readonly isSame: boolean;
  /** All of the above, for people. */
  readonly text: string;
  /** The recording of this run, which takes the tape's place when a change is accepted. */
  readonly tape: readonly TapeEntry[];
}

const BUILT_IN = [
  ...["workspace", "mcp", "skills", "memory", "agentdox", "schedule", "surroundings"],
  ...["permissions", "tool-truncate", "tool-error", "recovery"],
];

/** For a tape on which every message was turned away. */
const NO_RUN: RunSnapshot = {
  history: [],
  state: {},
  systemPrompt: null,
  workingDir: "/",
  limits: {},
  profiles: [{ key: "main", model: "unknown" }],
  plugins: [],
  tools: [],
};

/**
 * Plays a tape as a test: it rejects, with the diffs, unless all is as recorded. With `accept`, or
 * `VELLUM_ACCEPT=1`, it rewrites the tape instead, provided that the run stayed on it.
 */
export async function replay(
  file: string | URL,
  options: ReplayOptions & { accept?: boolean } = {},
): Promise<ReplayReport> {
  const path = file instanceof URL ? fileURLToPath(file) : file;
  const { accept = process.env.VELLUM_ACCEPT === "1", ...rest } = options;
  const report = await playTape(await readTape(path), rest);
  if (report.isSame) return report;
  if (accept && !report.departure) return writeTape(path, report.tape).then(() => report);
  const advice = report.departure ? "Record it again." : "To accept this, run again with VELLUM_ACCEPT=1.";
  throw Object.assign(new Error(`${path} plays differently.\n\n${report.text}\n${advice}`), { report });
}

/** Runs the real pipeline on a tape's inputs, and compares. It calls no model, and runs no tool. */
export async function playTape(
  tape: readonly TapeEntry[],
  options: ReplayOptions = {},
): Promise<ReplayReport> {
  const { turns, skipped } = turnsOf(tape);
  if (turns.length === 0)
    throw new Error("The tape has no turn that ran to its end, so there is nothing to replay.");
  const stage = new Stage({
    ...options,
    plugins: options.plugins?.map(detach),
    fromTape: options.fromTape ?? BUILT_IN,
  });
  const comparisons = new Map<string, Comparison>();
  const differences = loadFailures(options.problems ?? []);
  let snapshot = ofType(tape, "run")[0]?.snapshot ?? NO_RUN;
  let departure: string | null = null;
  let played = 0;
  try {
    for (const turn of turns) {
      const { at } = turn.send;
      const key = conversationKeyOf(turn.send);
      snapshot = ofType(turn.entries, "run")[0]?.snapshot ?? snapshot;
      const mask = masking([turns[0]?.send.at ?? at, at, Date.now()], [snapshot.workingDir, process.cwd()]);
      const from = stage.recorded.length;
      const reason = await stage.play(turn, snapshot, mask);
      const comparison = comparisons.get(key) ?? new Comparison();
      comparisons.set(key, comparison);
      played++;
      const broken = [
        ...missingHooks(snapshot, options.plugins ?? []),
        ...newFailures(turn.entries, stage.failures.splice(0)),
      ];
      for (const found of broken) {
        const isTold = differences.some(
          ({ where, causes }) => where === found.where && isDeepStrictEqual(causes, found.causes),
        );
        if (!isTold) differences.push({ turn: played, ...found });
      }
      const replayed = withoutRestating(stage.recorded.slice(from));
      differences.push(...comparison.differences(played, turn.entries, replayed, mask, !reason));
      departure = reason && `In turn ${played} the run leaves the tape: ${reason}.`;
      if (departure) break;
    }
  } finally {
    await stage.close();
  }
  const findings = {
    turns: played,
    skipped,
    differences,
    departure,
    isSame: !departure && differences.length === 0,
  };
  return { ...findings, text: describe(findings), tape: stage.recorded };
}

function describe({ turns, skipped, differences, departure }: Omit<ReplayReport, "text" | "tape">): string {
  const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;
  const sections = differences.map(({ turn, where, causes, diff }) => {
    const makers = causes.map(({ plugin, hook }) => `${plugin} (${hook})`).join(", ");
    return `Turn ${turn}, ${where}${makers && `, changed by ${makers}`}:\n${diff}`;
  });
  const found =
    differences.length > 0 || departure ? count(differences.length, "difference") : "all as recorded";
  const rest = skipped > 0 ? ` Skipped: ${count(skipped, "interrupted turn")}.` : "";
  return [
    ...sections,
    ...(departure ? [departure] : []),
    `Played ${count(turns, "turn")}: ${found}.${rest}`,
  ].join("\n\n");
}
