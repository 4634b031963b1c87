import type { PreToolUseContext } from "@vellumai/plugin-api";

const ASK_ABOVE = 50;
const FORBID_ABOVE = 1000;

export default function preToolUse(ctx: PreToolUseContext): void {
  if (ctx.call.name !== "refund") return;
  // Gates run before the input is checked against the tool's schema.
  const { amount } = ctx.call.input;
  if (typeof amount !== "number" || amount > FORBID_ABOVE) {
    ctx.decision = { type: "forbid", reason: `A refund must be a number, and at most ${FORBID_ABOVE}.` };
  } else if (amount > ASK_ABOVE) {
    ctx.decision = { type: "defer", reason: `Refund ${amount}?`, scope: "refunds" };
  }
}
