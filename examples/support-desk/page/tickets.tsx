import { type ReactNode, useState } from "react";
import useSWR from "swr";
import { addressOf, api, get, ticketId } from "./api.js";
import { Ticket } from "./chat.js";

function useTickets(isOpen: boolean): { id: string; title: string }[] | undefined {
  const url = `/conversations?titles=true&metadata=${encodeURIComponent(JSON.stringify({ isOpen }))}`;
  return useSWR(url, get<{ conversations: [] }>, { refreshInterval: 3000 }).data?.conversations;
}

/** The user's tickets, and the one that the address names. */
export function Tickets(): ReactNode {
  const open = useTickets(true);
  const closed = useTickets(false);
  const isOpen = !closed?.some(({ id }) => id === ticketId);
  const [problem, setProblem] = useState("");

  /** Runs a request, and then goes to the ticket that it gives, if any. */
  const change = (path: string, method: string, body?: object): Promise<void> =>
    api<{ id: string } | null>(path, method, body).then(
      (ticket) => location.assign(addressOf(ticket?.id ?? "")),
      (error: Error) => setProblem(error.message),
    );
  const begin = () => change("/conversations", "POST", { metadata: { isOpen: true } });
  const toggle = (id: string) =>
    change(`/conversations/${encodeURIComponent(id)}`, "PATCH", { metadata: { isOpen: !isOpen } });
  const erase = () => confirm("Erase all your tickets? This cannot be undone.") && change("/me", "DELETE");

  return (
    <>
      <nav>
        <button type="button" onClick={begin}>
          New ticket
        </button>
        {ticketId && (
          <button type="button" onClick={toggle.bind(null, ticketId)}>
            {isOpen ? "Close this ticket" : "Reopen this ticket"}
          </button>
        )}
        <button type="button" onClick={erase}>
          Erase my data
        </button>
      </nav>
      {problem && <p role="alert">{problem}</p>}
      <Links label="Open" tickets={open} />
      <Links label="Closed" tickets={closed} />
      {ticketId && <Ticket id={ticketId} isOpen={isOpen} />}
    </>
  );
}

function Links({ label, tickets }: { label: string; tickets: ReturnType<typeof useTickets> }): ReactNode {
  return (
    <nav aria-label={label}>
      {label}: {tickets?.length === 0 && "none"}
      {tickets?.map(({ id, title }) => (
        <a key={id} href={addressOf(id)} aria-current={id === ticketId}>
          {title || "Untitled"}
        </a>
      ))}
    </nav>
  );
}
