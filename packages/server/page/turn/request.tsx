import type { ModelRequest } from "@vellumai/plugin-api";
import { type ReactNode, useState } from "react";
import { download } from "../download.js";
import { clip, count, toLines } from "../format.js";

const MAX_LENGTH = 200_000;
const MESSAGES_AT_A_TIME = 20;

export function Request({ model, request }: { model: string; request: ModelRequest }): ReactNode {
  const { systemPrompt, messages, tools, settings } = request;
  const [shown, setShown] = useState(MESSAGES_AT_A_TIME);

  const save = (): void => download("request.json", JSON.stringify({ model, ...request }, null, 2));

  return (
    <>
      <p className="actions">
        <button type="button" onClick={save}>
          Save the request as JSON
        </button>
        {shown < messages.length && (
          <button type="button" onClick={() => setShown(shown * 4)}>
            Show earlier messages
          </button>
        )}
      </p>
      <Text title="System prompt" value={systemPrompt} />
      <Text
        title={`Messages (${shown < messages.length ? `last ${shown} of ` : ""}${count(messages.length)})`}
        value={messages.slice(-shown)}
      />
      <Text title={`Tools (${tools.length})`} value={tools} />
      <Text title="Settings" value={settings} />
    </>
  );
}

export function Text({ title, value }: { title: string; value: unknown }): ReactNode {
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <pre>{clip(toLines(value), MAX_LENGTH)}</pre>
    </figure>
  );
}
