import type { UserPromptSubmitContext } from "@vellumai/plugin-api";
import { configs } from "../state.js";

/** Decides once a turn: each model has its own prompt cache, so switching between steps costs more. */
export default async function userPromptSubmit(ctx: UserPromptSubmitContext): Promise<void> {
  const config = configs.get(ctx.host);
  if (!config || ctx.prompt.length >= config.longPromptChars) return;
  // The choice is stored, since a turn that waits for an approval may go on in another process.
  const { conversationId, turnId } = ctx.scope;
  await ctx.host.store.write([{ key: conversationId, value: turnId, conversationId }]);
}
