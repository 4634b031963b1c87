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

/** The refunds that wait for this tenant's managers, who may change the amount. */
export function Refunds({ tenant }: { tenant: string }): ReactNode {
  const url = `/approvals?approver=managers:${tenant}`;
  const { data, mutate } = useSWR(url, get<{ approvals: Refund[] }>, { refreshInterval: 3000 });
  const [problem, setProblem] = useState("");

  async function answer(id: string, body: object): Promise<void> {
    setProblem("");
    // If the gate refuses an edited amount, the refund waits again, and its `reason` says why.
    await api(`/approvals/${id}?wait=true`, "POST", body).catch((error: Error) => setProblem(error.message));
    await mutate();
  }

  // A form's `action` would reset the amount even if the request failed, and the next click would refund it all.
  function approve({ id, call }: Refund, event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const cents = Math.round(100 * Number(new FormData(event.currentTarget).get("amount")));
    void answer(id, { approve: true, input: { ...call.input, cents } });
  }

  return (
    <section aria-label="Refunds">
      {data?.approvals.length === 0 && <p>No refund is waiting.</p>}
      {data?.approvals.map((refund) => (
        <form key={`${refund.conversationId} ${refund.call.id}`} onSubmit={(event) => approve(refund, event)}>
          <label>
            Refund {refund.call.input.orderId} to {refund.userId}: ${" "}
            <input
              type="number"
              name="amount"
              min={0.01}
              step={0.01}
              defaultValue={(refund.call.input.cents / 100).toFixed(2)}
              required
            />
          </label>
          <button type="submit">Approve</button>
          <button type="button" onClick={() => answer(refund.id, { approve: false })}>
            Decline
          </button>
          <small role="status">{refund.reason}</small>
        </form>
      ))}
      {problem && <p role="alert">{problem}</p>}
    </section>
  );
}
