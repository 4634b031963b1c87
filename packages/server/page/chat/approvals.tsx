import type { Approval } from "@vellumai/plugin-api";
import { type ReactNode, useState } from "react";
import { path, post } from "../api.js";
import { useResource } from "../use-resource.js";
import { useAction } from "./use-action.js";

type Pending = Approval & { canAnswer: boolean };

interface Props {
  conversationId: string;
  version: number;
}

export function Approvals({ conversationId, version }: Props): ReactNode {
  const url = path`approvals?conversationId=${conversationId}`;
  const pending = useResource<{ approvals: Pending[] }>(url, version).value?.approvals ?? [];
  return (
    <div className="approvals" aria-live="polite">
      {pending.map((approval) => (
        <Question key={approval.id} approval={approval} />
      ))}
    </div>
  );
}

function Question({ approval }: { approval: Pending }): ReactNode {
  const { id, call, reason, scope, rejections, approver, subagentId, canAnswer } = approval;
  const [remember, setRemember] = useState(false);
  const { act, problem } = useAction();
  const answer = (approve: boolean) => () =>
    act(() => post(path`approvals/${id}`, { approve, remember: approve && remember }));

  return (
    <section className="approval" aria-label={`Approval for ${call.name}`}>
      <p>
        <strong>Run {call.name}?</strong> {subagentId && <span className="badge">subagent</span>} {reason}
      </p>
      <pre>{revealHidden(JSON.stringify(call.input, null, 2))}</pre>
      {rejections.length > 0 && <p>A yes overrides: {rejections.join("; ")}</p>}
      {problem}
      {canAnswer ? (
        <footer>
          <button type="button" className="primary" onClick={answer(true)}>
            Approve
          </button>
          <button type="button" onClick={answer(false)}>
            Decline
          </button>
          <label>
            <input
              type="checkbox"
              checked={remember}
              onChange={({ target }) => setRemember(target.checked)}
            />
            {scope ? `Always allow ${scope}` : "Do not ask again"}
          </label>
        </footer>
      ) : (
        <p className="muted">Waiting for {approver ?? approval.userId ?? "its user"}.</p>
      )}
    </section>
  );
}

/** Invisible and direction-changing characters could make a call look like another. */
function revealHidden(text: string): string {
  return text.replace(/\p{Cf}/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
