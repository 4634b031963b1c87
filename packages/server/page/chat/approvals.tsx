import type { Approval, Suspension } from "@vellumai/plugin-api";
import { type MouseEvent, type ReactNode, type SyntheticEvent, useState } from "react";
import type { CallPreview } from "../../src/options.js";
import { change, path } from "../api.js";
import { Patch } from "../turn/diff.js";
import { useAction } from "../use-action.js";
import { useResource } from "../use-resource.js";
import { focusComposer } from "./composer.js";

type Pending = Approval & { canAnswer: boolean; preview?: CallPreview };
type Suspended = Suspension & { canResolve: boolean };

interface Props {
  conversationId: string;
  version: number;
}

/** The calls that wait, for a yes or for their result. */
export function Approvals({ conversationId, version }: Props): ReactNode {
  const query = path`?conversationId=${conversationId}`;
  const approvals = useResource<{ approvals: Pending[] }>(`approvals${query}`, version).value?.approvals;
  const suspended = useResource<{ suspensions: Suspended[] }>(`suspensions${query}`, version).value;
  return (
    <div className="approvals" aria-live="polite">
      {approvals?.map((approval) => (
        <Question key={approval.id} approval={approval} />
      ))}
      {suspended?.suspensions.map((suspension) => (
        <ResultForm key={suspension.id} {...suspension} />
      ))}
    </div>
  );
}

function ResultForm({ id, call, data, resolver, expiresAt, canResolve }: Suspended): ReactNode {
  const { act, problem } = useAction();

  function resolve(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    const result = new FormData(event.currentTarget).get("result");
    void act(() => change("POST", path`suspensions/${id}`, { result }));
  }

  return (
    <form className="approval" aria-label={`Result for ${call.name}`} onSubmit={resolve}>
      <p>
        <strong>{call.name} waits for a result</strong> from the {resolver}
        {expiresAt && `, until ${new Date(expiresAt).toLocaleString()}`}.
      </p>
      <Input input={{ id, input: call.input, ...(data !== null && { data }) }} />
      {problem}
      {canResolve && (
        <footer>
          <input name="result" aria-label="Result" placeholder="The result, as text" required />
          <button type="submit">Resolve</button>
          <button type="button" onClick={() => act(() => change("POST", path`suspensions/${id}/cancel`))}>
            Cancel call
          </button>
        </footer>
      )}
    </form>
  );
}

function Question({ approval }: { approval: Pending }): ReactNode {
  const { id, call, reason, scope, rejections, approver, subagentId, canAnswer, preview } = approval;
  const [remember, setRemember] = useState(false);
  const [message, setMessage] = useState("");
  const { act, problem } = useAction();

  function answer(approve: boolean): void {
    const body = approve ? { approve, remember } : { approve, message: message.trim() || undefined };
    focusComposer();
    void act(() => change("POST", path`approvals/${id}`, body));
  }
  // The next card slides under the pointer, where the second click of a double one would answer it.
  const onFirstClick = (approve: boolean) => (event: MouseEvent) => event.detail < 2 && answer(approve);

  return (
    <section className="approval" aria-label={`Approval for ${call.name}`}>
      <p>
        <strong>Run {call.name}?</strong> {subagentId && <span className="badge">subagent</span>}{" "}
        {revealHidden(reason)}
      </p>
      {preview?.directory && (
        <p>
          In <code>{revealHidden(preview.directory)}</code>
        </p>
      )}
      {preview?.diff ? (
        <Patch lines={revealHidden(preview.diff).trimEnd().split("\n")} />
      ) : (
        <Input {...call} />
      )}
      {rejections.length > 0 && <p>A yes overrides: {revealHidden(rejections.join("; "))}</p>}
      {problem}
      {canAnswer ? (
        <footer>
          <button type="button" className="primary" onClick={onFirstClick(true)}>
            Approve
          </button>
          {approval.canRemember && (
            <label>
              <input
                type="checkbox"
                checked={remember}
                onChange={({ target }) => setRemember(target.checked)}
              />
              {scope ? `Always allow ${revealHidden(scope)}` : "Do not ask again"}
            </label>
          )}
          <input
            aria-label="Reason for declining"
            placeholder="Tell the model why not (optional)"
            value={message}
            onChange={({ target }) => setMessage(target.value)}
            onKeyDown={(event) => {
              if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
              event.preventDefault();
              answer(false);
            }}
          />
          <button type="button" onClick={onFirstClick(false)}>
            Decline
          </button>
        </footer>
      ) : (
        <p className="muted">Waiting for {approver ?? approval.userId ?? "its user"}.</p>
      )}
    </section>
  );
}

/** All of it, with text as its own lines. */
function Input({ input }: Pick<Approval["call"], "input">): ReactNode {
  return (
    <dl className="input">
      {Object.entries(input).map(([name, value]) => (
        <div key={name}>
          <dt>{revealHidden(name)}</dt>
          <dd>
            <pre>{revealHidden(typeof value === "string" ? value : JSON.stringify(value, null, 2))}</pre>
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Characters that are not drawn, or are drawn like a space, could make a call look like another. */
function revealHidden(text: string): string {
  const unseen = /(?![\t\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
  return text.replace(unseen, (each) => `\\u{${each.codePointAt(0)?.toString(16)}}`);
}
