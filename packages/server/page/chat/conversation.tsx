import type { ConversationInfo } from "@vellumai/runtime";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { open } from "../address.js";
import { path, post } from "../api.js";
import { clip, count } from "../format.js";
import { Listbox } from "../listbox.js";
import { TurnPane } from "../turn/turn-pane.js";
import { type ConversationView, type Row, useConversation } from "../use-conversation.js";
import { useResource } from "../use-resource.js";
import { Approvals } from "./approvals.js";
import { Composer } from "./composer.js";
import { MessageRow } from "./message-row.js";

const CONNECTION = { live: "Live", connecting: "Connecting…", gone: "Not found" };

export function Conversation({ id, onChange }: { id: string; onChange(): void }): ReactNode {
  const { rows, draft, version, connection } = useConversation(id);
  const info = useResource<ConversationInfo>(path`conversations/${id}`, version).value;
  const [picked, setPicked] = useState<Row | null>(null);
  const items = useMemo(() => (draft ? [...rows, toRow(draft)] : rows), [rows, draft]);
  const turnId = picked ? picked.turnId : (info?.turnId ?? rows.at(-1)?.turnId ?? null);
  const title = rows[0]?.content.find((block) => block.type === "text")?.text ?? id;
  const { parentId, turnId: unfinished, status } = info ?? {};

  useEffect(() => {
    if (status) onChange();
  }, [status, onChange]);

  async function send(prompt: string): Promise<void> {
    await post(path`conversations/${id}/messages`, { prompt, userId: info?.userId ?? undefined });
    setPicked(null);
  }

  return (
    <>
      <main className="chat">
        <header className="bar">
          <h2 title={id}>{clip(title, 200)}</h2>
          {parentId && (
            <button type="button" onClick={() => open(parentId)}>
              Open parent
            </button>
          )}
          <span className="muted">{count(rows.length)} messages</span>
          <span className={`badge ${connection === "live" ? "good" : "warn"}`} role="status">
            {CONNECTION[connection]}
          </span>
        </header>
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
        {!parentId && connection !== "gone" && (
          <Composer
            onSend={send}
            onStop={unfinished ? () => post(path`conversations/${id}/turns/${unfinished}/cancel`) : undefined}
          />
        )}
      </main>
      <TurnPane key={turnId} conversationId={id} turnId={turnId} version={version} />
    </>
  );
}

function toRow({ turnId, text, thinking }: NonNullable<ConversationView["draft"]>): Row {
  const reasoning = thinking ? [{ type: "thinking", thinking, signature: "" } as const] : [];
  return { key: "draft", turnId, role: "assistant", content: [...reasoning, { type: "text", text }] };
}
