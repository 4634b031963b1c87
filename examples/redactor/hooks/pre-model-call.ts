import type { PreModelCallContext } from "@vellumai/plugin-api";

/** Nothing streams until `post-model-call` has seen the whole reply. */
export default function preModelCall(ctx: PreModelCallContext): void {
  ctx.deferAssistantOutput = true;
}
