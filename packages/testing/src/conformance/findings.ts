import type { ModelRequest, RuntimeEvent } from "@vellumai/plugin-api";
import type { HookTiming, Trial } from "./trial.js";

/** More copies of one injection than this, in one request, are a pile. */
const MOST_COPIES = 3;

export function hookFailures(events: readonly RuntimeEvent[]): string[] {
  const verbs = { threw: "threw", timeout: "passed its deadline", malformed: "left a field malformed" };
  return events.flatMap((event) =>
    event.type === "hook_failed" ? `${event.hook} ${verbs[event.cause]}: ${event.message}` : [],
  );
}

export function brokenHistory(events: readonly RuntimeEvent[]): string[] {
  return events.flatMap((event) =>
    event.type === "history_repaired"
      ? `An edit left messages that a provider would refuse: ${event.problems.join(", ")}.`
      : [],
  );
}

export function spoiledCache(events: readonly RuntimeEvent[], plugin: string): string[] {
  return events.flatMap((event) =>
    event.type === "prefix_changed" && event.plugin === plugin
      ? `It changed the ${event.cause.replace("_", " ")} that the model had already been sent. Add to the newest message instead.`
      : [],
  );
}

/** Text that stays on old turns is fine, and keeps the cache warm. Repeating it, or adding ever more, is not. */
export function piledInjections(turns: Trial["turns"]): string[] {
  const requests = turns.flatMap(({ request }) => request ?? []);
  const prompts = turns.map(({ prompt }) => prompt);
  const injections = requests.map((request) => injectedTexts(request, prompts));
  const sizes = injections.map((texts) => texts.join("").length);
  const last = injections.at(-1) ?? [];
  const repeated = last.find((text) => last.filter((other) => other === text).length > MOST_COPIES);

  return [
    repeated && `It adds ${JSON.stringify(repeated.slice(0, 60))} again though the history still holds it.`,
    alwaysGrows(requests.map(({ systemPrompt }) => systemPrompt?.length ?? 0)) &&
      "The system prompt grows on every turn.",
    alwaysGrows(sizes.map((size, index) => size - (sizes[index - 1] ?? 0))) &&
      "It injects more on each turn than on the last.",
  ].filter((problem) => typeof problem === "string");
}

export function strayErrors(events: readonly RuntimeEvent[]): string[] {
  const verbs = {
    unhandled_rejection: "left a rejected promise unhandled",
    uncaught_exception: "threw where nothing could catch it",
    process_ended: "ended the plugin's process",
  };
  return events.flatMap((event) =>
    event.type === "plugin_fault"
      ? `${event.hook ?? event.tool ?? "Its code"} ${verbs[event.cause]}: ${event.message}`
      : [],
  );
}

export function slowHooks(timings: readonly HookTiming[], limitMs: number): string[] {
  return usuallyOver(timings, "ms", limitMs).map(
    ([hook, ms]) => `${hook} usually takes ${ms} ms, over the limit of ${limitMs}.`,
  );
}

export function blockingHooks(timings: readonly HookTiming[], limitMs: number): string[] {
  return usuallyOver(timings, "blockedMs", limitMs).map(
    ([hook, ms]) =>
      `${hook} usually blocks the event loop for ${ms} ms, so other users' turns must wait for it.`,
  );
}

/** Judged by the median, so that one stall of the machine fails nothing. */
function usuallyOver(
  timings: readonly HookTiming[],
  measure: "ms" | "blockedMs",
  limitMs: number,
): [string, number][] {
  const hooks = new Set(
    timings.map(({ hook }) => hook).filter((hook) => hook !== "init" && hook !== "shutdown"),
  );
  const medians = [...hooks].map((hook): [string, number] => {
    const times = timings
      .flatMap((timing) => (timing.hook === hook ? timing[measure] : []))
      .sort((a, b) => a - b);
    return [hook, Math.round(times[(times.length - 1) >> 1] ?? 0)];
  });
  return medians.filter(([, median]) => median > limitMs);
}

/** The text of the user's messages that the user did not write. */
function injectedTexts({ messages }: ModelRequest, prompts: readonly string[]): string[] {
  return messages
    .flatMap(({ role, content }) => (role === "user" ? content : []))
    .flatMap((block) => (block.type === "text" ? block.text : []))
    .map((text) => text.replace(prompts.findLast((prompt) => text.includes(prompt)) ?? "", "").trim())
    .filter(Boolean);
}

function alwaysGrows(sizes: readonly number[]): boolean {
  return sizes.length > MOST_COPIES && sizes.every((size, index) => size > (sizes[index - 1] ?? -1));
}
