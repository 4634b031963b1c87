import { type ReactNode, type SubmitEvent, useState } from "react";
import useSWR from "swr";
import { api, get } from "./api.js";

interface Refund {
  id: string;
  conversationId: string;
  userId: string;
  reason: string;
  call: { id: string; input: { orderId: string; cents: number } };
}

/** It outlasts the approval's id, which is new each time that the call waits. */
const keyOf = ({ conversationId, call }: Refund): string => `${conversationId} ${call.id}`;

/** The refunds that wait for this tenant's managers, who may change the amount. */
export function Refunds(): ReactNode {
  const url = "/approvals?approver=manager";
  const { data, mutate } = useSWR(url, get<{ approvals: Refund[] }>, { refreshInterval: 3000 });
  const [problem, setProblem] = useState("");
  // Kept here, because a field that went back to the full sum after an error would refund it at the next click.
  const [edits, setEdits] = useState<Record<string, string>>({});

  async function answer(refund: Refund, body: object): Promise<void> {
    setProblem("");
    try {
      await api(`/approvals/${refund.id}?wait=true`, "POST", body);
      // If the gate refuses an edited amount, the refund waits again, and its `reason` says why.
      setProblem((await mutate())?.approvals.find((each) => keyOf(each) === keyOf(refund))?.reason ?? "");
    } catch (error) {
      setProblem((error as Error).message);
    }
  }

  function draw(refund: Refund): ReactNode {
    const { input } = refund.call;
    const key = keyOf(refund);
    const amount = edits[key] ?? (input.cents / 100).toFixed(2);
    function approve(event: SubmitEvent): void {
      event.preventDefault();
      void answer(refund, { approve: true, input: { ...input, cents: Math.round(100 * Number(amount)) } });
    }
    return (
      <form key={key} onSubmit={approve}>
        <label>
          Refund {input.orderId} to {refund.userId}: ${" "}
          <input
            type="number"
            min={0.01}
            step={0.01}
            value={amount}
            onChange={({ target }) => setEdits({ ...edits, [key]: target.value })}
            required
          />
        </label>
        <button type="submit">Approve</button>
        <button type="button" onClick={() => answer(refund, { approve: false })}>
          Decline
        </button>
      </form>
    );
  }

  return (
    <section aria-label="Refunds">
      {data?.approvals.length === 0 && <p>No refund is waiting.</p>}
      {data?.approvals.map(draw)}
      {problem && <p role="alert">{problem}</p>}
    </section>
  );
}
