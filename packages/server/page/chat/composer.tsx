import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useEffect, useState } from "react";
import { useAction } from "../use-action.js";

interface Props {
  /** Whose draft this is; empty for a conversation that is still to be begun. */
  conversationId: string;
  onSend(prompt: string): Promise<void>;
  /** Given while a turn is unfinished. */
  onStop?: () => Promise<unknown>;
}

/** Unsent text by conversation, for as long as the page is open. */
const drafts = new Map<string, string>();

/** For controls that vanish once they are used, and would drop the focus. */
export function focusComposer(): void {
  document.querySelector<HTMLElement>(".composer textarea")?.focus();
}

export function Composer({ conversationId, onSend, onStop }: Props): ReactNode {
  const [text, show] = useState(drafts.get(conversationId) ?? "");
  const { act, problem } = useAction();

  // It takes the place of another conversation's, which may have had the focus.
  useEffect(() => {
    if (document.activeElement === document.body) focusComposer();
  }, []);

  function setText(next: string): void {
    drafts.set(conversationId, next);
    show(next);
  }

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    focusComposer();
    if (text.trim() === "") return;
    void act(async () => {
      await onSend(text);
      const now = drafts.get(conversationId) ?? "";
      if (now.startsWith(text)) setText(now.slice(text.length));
    });
  }

  function stop(): void {
    focusComposer();
    if (onStop) void act(onStop);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing) submit(event);
  }

  return (
    <form className="composer" onSubmit={submit}>
      {problem}
      <textarea
        aria-label="Message"
        placeholder="Send a message"
        rows={1}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={onKeyDown}
      />
      {onStop && (
        <button type="button" onClick={stop}>
          Stop
        </button>
      )}
      <button type="submit" className="primary">
        Send
      </button>
    </form>
  );
}
