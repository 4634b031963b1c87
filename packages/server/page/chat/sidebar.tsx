import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { ShownConversation } from "../../src/api/conversations.js";
import { open } from "../address.js";
import { moment } from "../format.js";
import { Listbox } from "../listbox.js";
import { type ConversationList, isRunningElsewhere } from "../use-conversations.js";
import { focusComposer } from "./composer.js";

interface Props {
  list: ConversationList;
  selected: string | null;
}

const THEME_KEY = "vellum-inspector-theme";

export function Sidebar({ list, selected }: Props): ReactNode {
  const { conversations, error, search, setSearch, showMore } = list;
  const items = useMemo(() => conversations.map((each) => ({ ...each, key: each.id })), [conversations]);
  const [theme, setTheme] = useState(localStorage.getItem(THEME_KEY) ?? "light dark");
  useEffect(() => {
    document.documentElement.style.colorScheme = theme;
    localStorage.setItem(THEME_KEY, theme);
  }, [theme]);

  return (
    <nav className="sidebar">
      <header className="bar">
        <h1>Inspector</h1>
        <button
          type="button"
          aria-label="New conversation"
          onClick={({ currentTarget }) => {
            // The new conversation's box takes the focus if nothing has it.
            currentTarget.blur();
            focusComposer();
            open("");
          }}
        >
          New
        </button>
      </header>
      <input
        type="search"
        aria-label="Search conversations"
        placeholder="Search"
        maxLength={200}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      {search && items.length === 0 && <p className="empty">No conversation has all of those words.</p>}
      <Listbox
        label="Conversations"
        className="conversations"
        items={items}
        selected={selected}
        onSelect={({ id }) => open(id)}
        rowHeight={76}
      >
        {(info) => (
          <div className="conversation" title={info.title}>
            <span className="title">{info.title || info.id}</span>
            <span className="muted">{[moment(info.updatedAt), info.userId].filter(Boolean).join(" · ")}</span>
            {!error && <Status info={info} />}
          </div>
        )}
      </Listbox>
      {error && (
        <p className="problem" role="alert">
          {error.message}
        </p>
      )}
      <footer>
        <select aria-label="Theme" value={theme} onChange={({ target }) => setTheme(target.value)}>
          <option value="light dark">System theme</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </select>
        {showMore && (
          <button type="button" onClick={showMore}>
            Older
          </button>
        )}
      </footer>
    </nav>
  );
}

function Status({ info }: { info: ShownConversation }): ReactNode {
  if (info.isInterrupted) return <span className="badge bad">interrupted</span>;
  if (isRunningElsewhere(info)) return <span className="badge warn">not running here</span>;
  if (info.status === "running") return <span className="badge accent">running</span>;
  if (info.status === "awaiting_approval") return <span className="badge warn">approval</span>;
  return info.status !== "idle" && <span className="badge warn">{info.status}</span>;
}
