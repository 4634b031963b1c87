import type { Chat } from "@ai-sdk/react";
import { type DynamicToolUIPart, getToolName, type ToolUIPart } from "ai";
import type { ReactNode } from "react";
import { dollars, EXPRESS_PICKUP_CENTS } from "../src/money.js";
import type { Message } from "./chat.js";

type Part = ToolUIPart | DynamicToolUIPart;
type Input = { orderId?: string; cents?: number; isExpress?: boolean };

/** What each tool does, as the customer would say it. The input is partial while the model writes it. */
const TASKS: Record<string, (input: Input) => string> = {
  my_orders: () => "Look up your orders",
  track_parcel: ({ orderId = "…" }) => `Track order ${orderId}`,
  ask_for_address: () => "Ask for the pickup address",
  book_pickup: ({ isExpress }) =>
    isExpress ? `Book an express pickup for ${dollars(EXPRESS_PICKUP_CENTS)}` : "Book a free pickup",
  refund: ({ orderId = "…", cents = 0 }) => `Refund ${dollars(cents)} for order ${orderId}`,
  ask_handbook: () => "Check the shop's handbook",
};

export function Call({ part, chat }: { part: Part; chat: Chat<Message> }): ReactNode {
  const { addToolApprovalResponse: answer, addToolOutput } = chat;
  const { toolCallId } = part;
  const tool = getToolName(part);
  const task = TASKS[tool]?.(part.input ?? {}) ?? "Look into it";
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
      {tool === "ask_for_address" && part.state === "input-available" && (
        <form action={(form) => void addToolOutput({ tool, toolCallId, output: form.get("address") })}>
          <input type="text" name="address" aria-label="Address" autoComplete="street-address" required />
          <button type="submit">Use this address</button>
        </form>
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
