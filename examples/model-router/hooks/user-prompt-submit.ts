import type { UserPromptSubmitContext } from "@vellumai/plugin-api";
import { config, easyRuns } from "../state.js";

/** Decides once a turn: each model has its own prompt cache, so switching between steps costs more. */
export default function userPromptSubmit(ctx: UserPromptSubmitContext): void {
  if (ctx.prompt.length < config.longPromptChars) easyRuns.add(ctx.scope.runId);
}
