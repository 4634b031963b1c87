import { type ReactNode, useState } from "react";
import useSWR from "swr";
import { api, get } from "./api.js";

interface Refund {
  id: string;
  userId: string;
  call: { input: { orderId: string; cents: number } };
}

/** The refunds that wait for this tenant's managers, who may change the amount. */
export function Refunds({ tenant }: { tenant: string }): ReactNode {
  const url = `/approvals?approver=managers:${tenant}`;
  const { data, mutate } = useSWR(url, get<{ approvals: Refund[] }>, { refreshInterval: 3000 });
  const [problem, setProblem] = useState("");

  async function answer(id: string, body: object): Promise<void> {
    setProblem("");
    await api(`/approvals/${id}`, "POST", body).catch((error: Error) => setProblem(error.message));
    await mutate();
  }

  return (
    <section aria-label="Refunds">
      {data?.approvals.length === 0 && <p>No refund is waiting.</p>}
      {data?.approvals.map(({ id, userId, call: { input } }) => (
        <form
          key={id}
          action={(form) =>
            answer(id, { approve: true, input: { ...input, cents: Number(form.get("cents")) } })
          }
        >
          <label>
            Refund {input.orderId} to {userId}, in cents:{" "}
            <input type="number" name="cents" min={1} defaultValue={input.cents} required />
          </label>
          <button type="submit">Approve</button>
          <button type="button" onClick={() => answer(id, { approve: false })}>
            Decline
          </button>
        </form>
      ))}
      {problem && <p role="alert">{problem}</p>}
    </section>
  );
}
