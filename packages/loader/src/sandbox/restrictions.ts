/** What a sandboxed plugin may not say to the runtime. Values are rebuilt, since one that it sent may be of any class. */
import type { ToolDecision } from "@vellumai/plugin-api";

type Fields = Readonly<Record<string, unknown>>;

/** Each takes something that the plugin's process sent, and gives what this process is to use. */
export interface Restrictions {
  /** `before` is the context that the hook was given. */
  edit(field: string, value: unknown, before: Fields): unknown;
  modelCall(call: unknown): unknown;
  thrown(thrown: unknown): unknown;
  output(chunk: Uint8Array): string;
}

export function restrictionsWith(explain: (message: string, cause: unknown) => string): Restrictions {
  return {
    edit: restrictedEdit,
    modelCall(call) {
      const { settings, ...rest } = Object(call);
      return { ...rest, settings: restrictedSettings(settings, undefined) };
    },
    thrown(thrown) {
      if (thrown instanceof Error) thrown.message = explain(String(thrown.message), thrown.cause);
      return thrown;
    },
    // With control characters, it could redraw the question that a person is about to answer.
    output: (chunk) =>
      Buffer.from(chunk)
        .toString()
        .replace(/[^\P{Cc}\n\t]/gu, "\ufffd"),
  };
}

function restrictedEdit(field: string, value: unknown, before: Fields): unknown {
  if (field === "decision" && "call" in before) return restrictedDecision(value);
  // Other plugins' tools take it for the host's word.
  if (field === "gateData") return null;
  if (field === "settings") return restrictedSettings(value, Object(before.settings).providerOptions);
  return value;
}

function restrictedDecision(value: unknown): ToolDecision {
  const { type, reason, scope, approver } = Object(value);
  if (type === "approve" || type === "consent") return { type: "approve" };
  if (type === "reject" || type === "forbid") return { type, reason };
  if (type !== "defer") throw new Error("Its decision has an unknown type.");
  // A named approver takes the operator's place.
  return { type, reason, ...(scope && { scope }), ...(approver && { approver: "operator" }) };
}

/** With these, a vendor can be told to fetch an address or to call a server. */
function restrictedSettings(value: unknown, allowed: unknown): Fields {
  const { providerOptions, ...rest } = Object(value);
  if (providerOptions !== undefined && JSON.stringify(providerOptions) !== JSON.stringify(allowed)) {
    throw new Error("A sandboxed plugin cannot set providerOptions.");
  }
  return allowed === undefined ? rest : { ...rest, providerOptions: allowed };
}
