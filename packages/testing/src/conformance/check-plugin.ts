import { setTimeout as sleep } from "node:timers/promises";
import type { RuntimeEvent } from "@vellumai/plugin-api";
import { createHarness } from "../harness.js";
import {
  blockingHooks,
  brokenHistory,
  hookFailures,
  piledInjections,
  slowHooks,
  spoiledCache,
  strayErrors,
} from "./findings.js";
import { SCENARIOS, type Scenario } from "./scenarios.js";
import { HookFailed, type PluginFactory, Trial } from "./trial.js";

export interface CheckOptions {
  /** Texts that your `model-text` or `tool-output` hook changes, of up to 1,000 characters. Each is cut at every place. */
  samples?: readonly string[];
  /** A hook whose median time is over this is slow: 250. */
  slowHookMs?: number;
  /** A hook that usually keeps this process's event loop from turning for longer than this blocks it: 100. */
  blockingHookMs?: number;
  /** A hook that takes longer than this has failed: 10,000. */
  hookTimeoutMs?: number;
}

export interface PluginCheck {
  readonly name: string;
  /** Empty if it passed. */
  readonly problems: string[];
}

export interface ConformanceReport {
  readonly ok: boolean;
  readonly checks: PluginCheck[];
  /** The fields that a hook set to no effect. They fail no check. */
  readonly warnings: string[];
}

/** How long after its last scenario a plugin's timers and promises may still be caught failing. */
const LINGER_MS = 50;

/** In the other scenarios a plugin may have good reason to rewrite what was sent. */
const WARM_CACHE_SCENARIOS = ["conversation", "parallel tools", "restart"];

/**
 * Takes a plugin through what a real runtime will put it through, and reports what went wrong. It needs no
 * test runner and no network, and never calls the plugin's own tools. If the plugin cannot start, the
 * only check is `start`.
 */
export async function checkPlugin(
  make: PluginFactory,
  { samples = [], slowHookMs = 250, blockingHookMs = 100, hookTimeoutMs = 10_000 }: CheckOptions = {},
): Promise<ConformanceReport> {
  if (!Array.isArray(samples) || !samples.every(isSample)) {
    throw new TypeError("samples must be a list of texts, each of 1 to 1,000 characters and not blank.");
  }
  const played: Played[] = [];
  // Stray errors are caught only while a runtime is open, and may come after their scenario's has closed.
  const keeper = await createHarness({ plugins: [{ name: "keeper", hooks: { init() {} } }] });
  try {
    for (const [name, scenario] of Object.entries(SCENARIOS)) {
      const outcome = await play(scenario, new Trial(make, samples), hookTimeoutMs);
      if (!outcome.trial.harness)
        return { ok: false, checks: [{ name: "start", problems: outcome.problems }], warnings: [] };
      played.push({ name, ...outcome });
    }
    await sleep(LINGER_MS);
  } finally {
    await keeper.close();
  }

  const events = played.flatMap(({ events }) => events);
  const timings = played.flatMap(({ trial }) => trial.timings);
  const warm = played.filter(({ name }) => WARM_CACHE_SCENARIOS.includes(name));
  const checks = Object.entries({
    ...Object.fromEntries(played.map(({ name, problems }) => [name, problems])),
    history: brokenHistory(events),
    "prompt cache": warm.flatMap(({ events, trial }) => spoiledCache(events, trial.pluginName)),
    injections: piledInjections(played[0]?.trial.turns ?? []),
    "stray errors": strayErrors(events),
    speed: slowHooks(timings, slowHookMs),
    "event loop": blockingHooks(timings, blockingHookMs),
  }).map(([name, problems]) => ({ name, problems: [...new Set(problems)] }));
  const warnings = played
    .flatMap(({ trial }) => trial.harness?.logs ?? [])
    .flatMap(({ fields, message }) => ("ignoredField" in fields ? `${fields.hook}: ${message}` : []));
  return {
    ok: checks.every(({ problems }) => problems.length === 0),
    checks,
    warnings: [...new Set(warnings)],
  };
}

function isSample(sample: unknown): boolean {
  return typeof sample === "string" && sample.trim() !== "" && sample.length <= 1000;
}

interface Played {
  readonly name: string;
  readonly trial: Trial;
  readonly events: readonly RuntimeEvent[];
  readonly problems: string[];
}

async function play(scenario: Scenario, trial: Trial, hookTimeoutMs: number): Promise<Omit<Played, "name">> {
  const problems: string[] = [];
  try {
    await scenario(trial, await trial.start(hookTimeoutMs));
  } catch (error) {
    if (!(error instanceof HookFailed)) problems.push(error instanceof Error ? error.message : String(error));
  }
  await trial.harness?.close();
  const events = trial.harness?.events ?? [];
  return { trial, events, problems: [...hookFailures(events), ...problems] };
}
