import type { UserPromptSubmitContext } from "@vellumai/plugin-api";
import { configs, easyRuns } from "../state.js";

/** Decides once a turn: each model has its own prompt cache, so switching between steps costs more. */
export default function userPromptSubmit(ctx: UserPromptSubmitContext): void {
  const config = configs.get(ctx.host);
  if (config && ctx.prompt.length < config.longPromptChars) easyRuns.add(ctx.scope);
}
