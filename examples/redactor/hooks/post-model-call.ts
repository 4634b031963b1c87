import type { PostModelCallContext } from "@vellumai/plugin-api";
import { redact, redactAll } from "../redact.js";

/** Covers what `model-text` does not see. Thinking is signed, so it can be dropped but not edited. */
export default function postModelCall(ctx: PostModelCallContext): void {
  ctx.content = ctx.content.filter(
    (block) => block.type !== "thinking" || redact(block.thinking) === block.thinking,
  );
  redactAll(ctx.content);
}
