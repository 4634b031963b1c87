import type { ConversationInfo } from "@vellumai/runtime";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import { open, readAddress } from "./address.js";
import { ApiError, path, post, setToken } from "./api.js";
import { Composer } from "./chat/composer.js";
import { Conversation } from "./chat/conversation.js";
import { type Listed, Sidebar } from "./chat/sidebar.js";
import { useResource } from "./use-resource.js";

const PAGE_LENGTH = 100;
const MAX_LISTED = 500;

export function App(): ReactNode {
  const [named, setNamed] = useState(readAddress);
  const [version, setVersion] = useState(0);
  const [limit, setLimit] = useState(PAGE_LENGTH);
  const refresh = useCallback(() => setVersion((last) => last + 1), []);
  const list = useResource<{ conversations: Listed[]; cursor: string | null }>(
    path`conversations?titles=true&limit=${limit}`,
    version,
    () => 3000,
  );
  const latest = list.value?.conversations[0]?.id;

  useEffect(() => {
    const follow = (): void => setNamed(readAddress());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  useEffect(() => {
    if (named === null && latest !== undefined) setNamed(latest);
  }, [named, latest]);

  async function begin(prompt: string): Promise<void> {
    const { id } = await post<ConversationInfo>("conversations");
    await post(path`conversations/${id}/messages`, { prompt });
    open(id);
    refresh();
  }

  if (list.error instanceof ApiError && list.error.status === 401) return <SignIn onSubmit={refresh} />;
  return (
    <div className="app">
      <Sidebar
        conversations={list.value?.conversations ?? []}
        selected={named}
        problem={list.error?.message}
        onMore={list.value?.cursor && limit < MAX_LISTED ? () => setLimit(MAX_LISTED) : undefined}
      />
      {named ? (
        <Conversation key={named} id={named} onChange={refresh} />
      ) : (
        <main className="chat wide">
          <div className="empty">
            <h2>Start a conversation</h2>
            <p>Send a message to see each hook, model call and tool that it sets off.</p>
          </div>
          <Composer onSend={begin} />
        </main>
      )}
    </div>
  );
}

function SignIn({ onSubmit }: { onSubmit(): void }): ReactNode {
  return (
    <form
      className="sign-in"
      onSubmit={(event) => {
        event.preventDefault();
        setToken(String(new FormData(event.currentTarget).get("token")).trim());
        onSubmit();
      }}
    >
      <h1>Inspector</h1>
      <label htmlFor="token">Enter the token that the server printed when it started.</label>
      <input id="token" name="token" type="password" autoComplete="off" pattern="\s*[!-~]+\s*" required />
      <button type="submit" className="primary">
        Open
      </button>
    </form>
  );
}
