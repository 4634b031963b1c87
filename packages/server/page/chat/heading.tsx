import { type ReactNode, type SyntheticEvent, useState } from "react";
import type { ShownConversation } from "../../src/api/conversations.js";
import { open } from "../address.js";
import { change, path } from "../api.js";
import { clip } from "../format.js";
import { useAction } from "../use-action.js";
import type { ConversationView } from "../use-conversation.js";
import { isRunningElsewhere } from "../use-conversations.js";
import { focusComposer } from "./composer.js";

interface Props {
  title: string;
  info: ShownConversation | undefined;
  connection: ConversationView["connection"];
  onChange(): void;
}

const CONNECTION = { live: "Live", connecting: "Connecting…", lost: "Offline", gone: "Not found" };

/** A conversation's name and state, and what can be done with it as a whole. */
export function Heading({ title, info, connection, onChange }: Props): ReactNode {
  const [isRenaming, setRenaming] = useState(false);
  const { act, problem } = useAction();
  const { id = "", incarnation = "", parentId, canChange } = info ?? {};
  const isInterrupted = connection === "live" && info?.isInterrupted;
  const isElsewhere = connection === "live" && isRunningElsewhere(info);
  const status =
    (isInterrupted && "Interrupted") || (isElsewhere && "Not running here") || CONNECTION[connection];

  function stopRenaming(): void {
    setRenaming(false);
    focusComposer();
  }

  function rename(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    const body = { title: String(new FormData(event.currentTarget).get("title")).trim() || null };
    void act(() => change("PATCH", path`conversations/${id}`, body).then(onChange).then(stopRenaming));
  }

  function remove(): void {
    if (!confirm(`Delete "${clip(title, 80)}" for good?`)) return;
    void act(() =>
      change("DELETE", path`conversations/${id}?incarnation=${incarnation}`).then(() => open("")),
    );
  }

  function resume(): void {
    focusComposer();
    void act(() => change("POST", path`conversations/${id}/resume`).then(onChange));
  }

  return (
    <>
      <header className="bar">
        {isRenaming ? (
          <form onSubmit={rename}>
            <input
              // biome-ignore lint/a11y/noAutofocus: it appears because the user asked to type in it
              autoFocus
              aria-label="Title"
              name="title"
              defaultValue={title.slice(0, 200)}
              maxLength={200}
              onFocus={({ target }) => target.select()}
              onKeyDown={({ key }) => key === "Escape" && stopRenaming()}
            />
            <button type="submit">Save</button>
          </form>
        ) : (
          <h2 title={`${clip(title, 500)}\n${id}`}>{clip(title, 200)}</h2>
        )}
        {parentId && (
          <button type="button" onClick={() => open(parentId)}>
            Open parent
          </button>
        )}
        {canChange && !isRenaming && (
          <>
            <button type="button" onClick={() => setRenaming(true)}>
              Rename
            </button>
            <button type="button" onClick={remove}>
              Delete
            </button>
          </>
        )}
        <span className={`badge ${status === CONNECTION.live ? "good" : "warn"}`} role="status">
          {status}
        </span>
      </header>
      {isElsewhere && (
        <p className="notice">
          Another process took this turn, and it is not known whether that one is still alive. If it has
          stopped, the turn is marked as interrupted once its lease runs out.
        </p>
      )}
      {isInterrupted && (
        <div className="notice">
          <p>No process is running this turn. The one that had it has stopped.</p>
          {canChange && (
            <button type="button" onClick={resume}>
              Resume
            </button>
          )}
        </div>
      )}
      {problem}
    </>
  );
}
