import { type ReactNode, useCallback, useEffect, useState } from "react";
import { open, readAddress } from "./address.js";
import { change, isStatus, path } from "./api.js";
import { Composer } from "./chat/composer.js";
import { Conversation } from "./chat/conversation.js";
import { Sidebar } from "./chat/sidebar.js";
import { SignIn } from "./sign-in.js";
import { useConversations } from "./use-conversations.js";

export function App(): ReactNode {
  const [named, setNamed] = useState(readAddress);
  const [version, setVersion] = useState(0);
  const refresh = useCallback(() => setVersion((last) => last + 1), []);
  const list = useConversations(version);
  const latest = list.conversations[0]?.id;

  useEffect(() => {
    const follow = (): void => {
      setNamed(readAddress());
      refresh();
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [refresh]);

  useEffect(() => {
    if (named === null && latest !== undefined) setNamed(latest);
  }, [named, latest]);

  /** The message makes the conversation, so one that is refused leaves nothing behind. */
  async function begin(prompt: string): Promise<void> {
    const id = crypto
      .getRandomValues(new BigUint64Array(2))
      .reduce((all, part) => all + part.toString(36), "");
    await change("POST", path`conversations/${id}/messages`, { prompt });
    open(id);
  }

  if (isStatus(list.error, 401)) return <SignIn onDone={refresh} />;
  // Until the latest conversation is chosen, a message would begin a new one.
  if (named === null && (list.isLoading || latest !== undefined)) return null;
  return (
    <div className="app">
      <Sidebar list={list} selected={named} />
      {named ? (
        <Conversation key={named} id={named} onChange={refresh} />
      ) : (
        <main className="chat wide">
          <div className="empty">
            <h2>Start a conversation</h2>
            <p>Send a message to see each hook, model call and tool that it sets off.</p>
          </div>
          <Composer conversationId="" onSend={begin} />
        </main>
      )}
    </div>
  );
}
