import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { ShownConversation } from "../../src/api/conversations.js";
import { change, path } from "../api.js";
import { Listbox } from "../listbox.js";
import type { Row } from "../rows.js";
import { TurnPane } from "../turn/turn-pane.js";
import { useConversation } from "../use-conversation.js";
import { useResource } from "../use-resource.js";
import { Approvals } from "./approvals.js";
import { Composer } from "./composer.js";
import { Heading } from "./heading.js";
import { MessageRow } from "./message-row.js";
import { Queue, type Queued } from "./queue.js";

/** No event tells that a process has died, or that a message has joined the queue. */
const POLL_MS = 1500;

export function Conversation({ id, onChange }: { id: string; onChange(): void }): ReactNode {
  const { rows, progress, draft, version: heard, connection } = useConversation(id);
  const [changes, setChanges] = useState(0);
  const version = heard + changes;
  const url = path`conversations/${id}`;
  const info = useResource<ShownConversation>(url, version, (last) =>
    last?.status === "idle" ? null : POLL_MS,
  ).value;
  const { turnId: unfinished, status, isInterrupted = false, canChange } = info ?? {};
  const inbox = useResource<{ queued: Queued[] }>(`${url}/messages?limit=1`, `${version} ${status}`, () =>
    status === "idle" ? null : POLL_MS,
  );
  const [picked, setPicked] = useState<Row | null>(null);
  const items = useMemo(
    () => (isInterrupted ? rows : [...rows, ...progress, ...(draft ? [draft] : [])]),
    [rows, progress, draft, isInterrupted],
  );
  const turnId = picked ? picked.turnId : (unfinished ?? rows.at(-1)?.turnId ?? null);
  const title = info?.title ?? rows[0]?.content.find((block) => block.type === "text")?.text ?? id;

  // The list shows these too.
  useEffect(onChange, [status, isInterrupted, info?.isRunningHere, info?.title, connection]);

  const refresh = (): void => setChanges((last) => last + 1);
  const cancel = (turn: string): Promise<void> =>
    change("POST", url + path`/turns/${turn}/cancel`).then(refresh);

  async function send(prompt: string): Promise<void> {
    await change("POST", `${url}/messages`, { prompt, userId: info?.userId ?? undefined });
    setPicked(null);
    refresh();
  }

  return (
    <>
      <main className="chat">
        <Heading title={title} info={info} connection={connection} onChange={refresh} />
        <Listbox<Row>
          label="Messages"
          className="messages"
          items={items}
          selected={picked?.key ?? null}
          onSelect={setPicked}
          rowHeight={76}
          followsEnd
        >
          {(row, isSelected) => (
            <MessageRow row={row} isOpen={isSelected} isInTurn={turnId !== null && row.turnId === turnId} />
          )}
        </Listbox>
        <Approvals conversationId={id} version={version} />
        <Queue queued={inbox.value?.queued ?? []} onCancel={canChange ? cancel : undefined} />
        {canChange && connection !== "gone" && (
          <Composer
            conversationId={id}
            onSend={send}
            onStop={unfinished ? () => cancel(unfinished) : undefined}
          />
        )}
        {canChange === false && (
          <p className="notice muted">
            This conversation is {info?.parentId ? "a subagent" : (info?.userId ?? "another program")}'s, so
            you can only read it.
          </p>
        )}
      </main>
      <TurnPane
        key={turnId}
        conversationId={id}
        turnId={turnId}
        version={version}
        isInterrupted={isInterrupted && turnId === unfinished}
      />
    </>
  );
}
