import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import useSWR from "swr";
import useSWRImmutable from "swr/immutable";
import { addressOf, api, get, ticketId, userId } from "./api.js";
import { Chat, type Message } from "./chat.js";
import { Refunds } from "./refunds.js";
import "./app.css";

const USERS = ["north-customer-1", "north-customer-2", "north-manager", "south-customer-1", "south-manager"];
const OPEN_TICKETS = `/conversations?titles=true&metadata=${encodeURIComponent('{"isOpen":true}')}`;

function App(): ReactNode {
  return (
    <>
      <header>
        <h1>Support desk</h1>
        <select
          aria-label="Signed in as"
          value={userId}
          onChange={({ target }) => location.assign(`?user=${target.value}`)}
        >
          {USERS.map((user) => (
            <option key={user}>{user}</option>
          ))}
        </select>
      </header>
      {userId.endsWith("-manager") && <Refunds tenant={userId.replace("-manager", "")} />}
      <Tickets />
      {ticketId && <Ticket id={ticketId} />}
    </>
  );
}

function Tickets(): ReactNode {
  const { data } = useSWR(OPEN_TICKETS, get<{ conversations: { id: string; title: string }[] }>);

  async function begin(): Promise<void> {
    const { id } = await api<{ id: string }>("/conversations", "POST", { metadata: { isOpen: true } });
    location.assign(addressOf(id));
  }

  async function close(id: string): Promise<void> {
    await api(`/conversations/${encodeURIComponent(id)}`, "PATCH", { metadata: { isOpen: false } });
    location.assign(addressOf(""));
  }

  return (
    <nav>
      <button type="button" onClick={begin}>
        New ticket
      </button>
      {ticketId && (
        <button type="button" onClick={close.bind(null, ticketId)}>
          Close this ticket
        </button>
      )}
      {data?.conversations.length === 0 && "No ticket is open."}
      {data?.conversations.map(({ id, title }) => (
        <a key={id} href={addressOf(id)}>
          {title || "Untitled"}
        </a>
      ))}
    </nav>
  );
}

function Ticket({ id }: { id: string }): ReactNode {
  const { data, error } = useSWRImmutable(`/chat/${encodeURIComponent(id)}`, get<Message[]>);
  return data ? <Chat id={id} initial={data} /> : <p role="status">{error?.message ?? "Loading…"}</p>;
}

createRoot(document.getElementById("root") as HTMLElement).render(<App />);
