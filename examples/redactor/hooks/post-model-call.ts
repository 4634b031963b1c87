import type { PostModelCallContext } from "@vellumai/plugin-api";
import { redactBlocks } from "../redact.js";

export default function postModelCall(ctx: PostModelCallContext): void {
  redactBlocks(ctx.content);
}
