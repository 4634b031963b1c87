import type { HookFailedEvent, Plugin, RunSnapshot } from "@vellumai/plugin-api";
import { isTurnHook, type TapeEntry } from "@vellumai/plugin-tape";
import { hookFailures } from "../conformance/findings.js";
import type { ReplayDifference } from "./compare.js";
import { ofType } from "./turns.js";

// A hook that is broken may leave a tape's requests as they were, if it had nothing to change in them.

type Finding = Omit<ReplayDifference, "turn">;

/** The hooks that fail now, and did not in the recorded turn. */
export function newFailures(recorded: readonly TapeEntry[], failures: readonly HookFailedEvent[]): Finding[] {
  const failed = ofType(recorded, "edit").filter(({ patch }) => patch === null);
  return failures
    .filter(({ plugin, hook }) => !failed.some((edit) => edit.plugin === plugin && edit.hook === hook))
    .map((event) => ({
      where: "a hook failed",
      causes: [{ plugin: event.plugin, hook: event.hook }],
      diff: hookFailures([event]).join().replace(/^/gm, "+ "),
    }));
}

/** The recorded hooks that a plugin no longer has, as when one of its files does not load. */
export function missingHooks({ plugins: recorded }: RunSnapshot, plugins: readonly Plugin[]): Finding[] {
  return plugins.flatMap(({ name: plugin, hooks }) =>
    (recorded.find(({ name }) => name === plugin)?.hooks ?? [])
      .filter((hook) => isTurnHook(hook) && !hooks?.[hook])
      .map((hook) => ({
        where: "a hook is missing",
        causes: [{ plugin, hook }],
        diff: `- ${hook} was removed, or did not load.`,
      })),
  );
}

/** A plugin, or one of its files, that could not be loaded. */
export interface LoadFailure {
  readonly plugin: string;
  readonly file: string;
  readonly message: string;
  /** A warning is no difference. */
  readonly severity?: "error" | "warning";
}

export function loadFailures(problems: readonly LoadFailure[]): ReplayDifference[] {
  return problems
    .filter(({ severity }) => severity !== "warning")
    .map(({ plugin, file, message }) => ({
      turn: 1,
      where: `${plugin} did not load`,
      causes: [],
      diff: `+ ${file}: ${message}`,
    }));
}
