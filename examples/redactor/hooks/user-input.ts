import type { UserInputContext } from "@vellumai/plugin-api";
import { redactAll } from "../redact.js";

/** Runs before the message is stored, so the original is kept nowhere. */
export default function userInput(ctx: UserInputContext): void {
  redactAll(ctx.content);
}
