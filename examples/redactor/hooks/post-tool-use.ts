import type { PostToolUseContext } from "@vellumai/plugin-api";
import { redactAll } from "../redact.js";

export default function postToolUse(ctx: PostToolUseContext): void {
  redactAll(ctx.toolResponse);
}
