import { type DynamicToolUIPart, getToolName, type ToolUIPart } from "ai";
import type { ReactNode } from "react";
import { dollars, EXPRESS_PICKUP_CENTS } from "../src/money.js";

type Part = ToolUIPart | DynamicToolUIPart;
type Input = { orderId?: string; cents?: number; isExpress?: boolean };

/** What each tool does, as the customer would say it. The input is partial while the model writes it. */
const TASKS: Record<string, (input: Input) => string> = {
  my_orders: () => "Look up your orders",
  track_parcel: ({ orderId = "…" }) => `Track order ${orderId}`,
  book_pickup: ({ isExpress }) =>
    isExpress ? `Book an express pickup for ${dollars(EXPRESS_PICKUP_CENTS)}` : "Book a free pickup",
  refund: ({ orderId = "…", cents = 0 }) => `Refund ${dollars(cents)} for order ${orderId}`,
  ask_handbook: () => "Check the shop's handbook",
};

export function Call({
  part,
  answer,
}: {
  part: Part;
  answer(response: { id: string; approved: boolean }): unknown;
}): ReactNode {
  const task = TASKS[getToolName(part)]?.(part.input ?? {}) ?? "Look into it";
  return (
    <div className="call">
      <b>{task}</b>
      {outcomeOf(part)}
      {part.state === "approval-requested" && (
        <div>
          <button type="button" onClick={() => answer({ id: part.approval.id, approved: true })}>
            Confirm
          </button>{" "}
          <button type="button" onClick={() => answer({ id: part.approval.id, approved: false })}>
            No
          </button>
        </div>
      )}
    </div>
  );
}

function outcomeOf(part: Part): string {
  switch (part.state) {
    case "approval-requested":
      return "?";
    case "output-available":
      return part.preliminary ? `: ${part.output}` : ": done.";
    case "output-denied":
      return ": not done, because it was not confirmed.";
    case "output-error":
      return ": this did not work.";
    default:
      return "…";
  }
}
