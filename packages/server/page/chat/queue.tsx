import type { Message } from "@vellumai/plugin-api";
import type { ReactNode } from "react";
import { clip, toLines } from "../format.js";
import { useAction } from "../use-action.js";
import { focusComposer } from "./composer.js";

export interface Queued {
  turnId: string;
  message: Message;
}

interface Props {
  queued: readonly Queued[];
  onCancel: ((turnId: string) => Promise<void>) | undefined;
}

/** Messages that were accepted, and wait for the turn before them. */
export function Queue({ queued, onCancel }: Props): ReactNode {
  const { act, problem } = useAction();
  return (
    <section className="queue" aria-label="Queued messages">
      {problem}
      {queued.map(({ turnId, message }) => (
        <div key={turnId}>
          <span className="badge">queued</span>
          <p>{clip(toLines(message.content), 300)}</p>
          {onCancel && (
            <button
              type="button"
              onClick={({ detail: clicks }) => {
                focusComposer();
                if (clicks < 2) void act(() => onCancel(turnId));
              }}
            >
              Cancel
            </button>
          )}
        </div>
      ))}
    </section>
  );
}
