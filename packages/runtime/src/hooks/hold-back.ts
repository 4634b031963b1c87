import { headOf } from "../log/blocks.js";
import type { HookValues } from "./definitions.js";
import { dispatch } from "./dispatch.js";
import type { HookSite } from "./pipeline.js";

/** Takes the next piece of a stream, and gives what may now be shown. Calls must not overlap. */
export type HoldBack = (fresh: string, isFinal: boolean) => Promise<string>;

/** A chain on one stream of text. Each plugin gets what it held back, then what the one before it let through. */
export function holdBack<Name extends "model-text" | "tool-output">(
  site: HookSite,
  name: Name,
  fields: Omit<HookValues<Name>, "text" | "hold" | "isFinal">,
): HoldBack {
  const stages = site.pipeline.chains[name].map((hook) => ({ hooks: [hook], held: "" }));
  return async (fresh, isFinal) => {
    let passed = fresh;
    for (const stage of stages) {
      if (!passed && !isFinal) break;
      const given = { ...fields, text: stage.held + passed, hold: 0, isFinal } as HookValues<Name>;
      const { values } = await dispatch(site, name, given, stage);
      const { text, hold } = values as HookValues<"model-text">;
      passed = isFinal ? text : headOf(text, Math.max(0, text.length - hold));
      stage.held = text.slice(passed.length);
    }
    return passed;
  };
}
