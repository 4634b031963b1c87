import type { PostToolUseContext } from "@vellumai/plugin-api";
import { redact, redactBlocks } from "../redact.js";

export default function postToolUse({ toolResponse }: PostToolUseContext): void {
  toolResponse.content = redact(toolResponse.content);
  redactBlocks(toolResponse.contentBlocks ?? []);
}
