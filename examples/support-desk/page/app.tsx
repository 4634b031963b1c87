import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { userId } from "./api.js";
import { Refunds } from "./refunds.js";
import { Tickets } from "./tickets.js";
import "./app.css";

const USERS = ["north-customer-1", "north-customer-2", "north-manager", "south-customer-1", "south-manager"];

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
      {userId.endsWith("-manager") && <Refunds />}
      <Tickets />
    </>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(<App />);
