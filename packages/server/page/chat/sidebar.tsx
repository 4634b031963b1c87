import type { ConversationInfo } from "@vellumai/runtime";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { open } from "../address.js";
import { moment } from "../format.js";
import { Listbox } from "../listbox.js";

export type Listed = ConversationInfo & { title: string };

interface Props {
  conversations: readonly Listed[];
  selected: string | null;
  problem: string | undefined;
  onMore: (() => void) | undefined;
}

const THEME_KEY = "vellum-inspector-theme";

export function Sidebar({ conversations, selected, problem, onMore }: Props): ReactNode {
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
        <button type="button" aria-label="New conversation" onClick={() => open("")}>
          New
        </button>
      </header>
      <Listbox
        label="Conversations"
        className="conversations"
        items={items}
        selected={selected}
        onSelect={({ id }) => open(id)}
        rowHeight={56}
      >
        {({ id, title, status, updatedAt, userId }) => (
          <div className="conversation">
            <span className="title">{title || id}</span>
            <span className="muted">{[moment(updatedAt), userId].filter(Boolean).join(" · ")}</span>
            {status === "running" && <span className="badge accent">running</span>}
            {status === "awaiting_approval" && <span className="badge warn">approval</span>}
          </div>
        )}
      </Listbox>
      {problem && (
        <p className="problem" role="alert">
          {problem}
        </p>
      )}
      <footer>
        <select aria-label="Theme" value={theme} onChange={({ target }) => setTheme(target.value)}>
          <option value="light dark">System theme</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </select>
        {onMore && (
          <button type="button" onClick={onMore}>
            Older
          </button>
        )}
      </footer>
    </nav>
  );
}
