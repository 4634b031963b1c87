import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useState } from "react";
import { useAction } from "./use-action.js";

interface Props {
  onSend(prompt: string): Promise<void>;
  /** Given while a turn is unfinished. */
  onStop?: () => Promise<unknown>;
}

export function Composer({ onSend, onStop }: Props): ReactNode {
  const [text, setText] = useState("");
  const { act, problem } = useAction();

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (text.trim() === "") return;
    void act(async () => {
      await onSend(text);
      setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
    });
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
        <button type="button" onClick={() => act(onStop)}>
          Stop
        </button>
      )}
      <button type="submit" className="primary">
        Send
      </button>
    </form>
  );
}
