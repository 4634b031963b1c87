/** What a sandboxed plugin may not say to the runtime. Values are rebuilt, since one that it sent may be of any class. */
import type { ToolDecision } from "@vellumai/plugin-api";
import { stepsWithin } from "../files.js";

type Fields = Readonly<Record<string, unknown>>;

const FILE_ERROR = /\b(?:ENOENT|EROFS): [^,]{1,40}, \w+ '(\/[^']{0,4096})'/;
/** As other programs word it, such as `cat: /a: No such file or directory`. */
const CHILD_ERROR = /[ '"](\/[^\s'":]{1,4096})['"]?: (?:No such|Read-only) file/;
const NETWORK_ERROR = /\b(?:EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED) ([\w.:-]{1,260})/;
const PROXY_ERROR = /The sandbox does not allow .{1,600}/;

/** Each method takes something that the plugin's process sent, and gives what this process is to use. */
export class Restrictions {
  constructor(private readonly reachable: readonly string[]) {}

  /** `before` is the context that the hook was given. */
  edit(field: string, value: unknown, before: Fields): unknown {
    if (field === "decision" && "call" in before) return restrictedDecision(value);
    // Other plugins' tools take it for the host's word.
    if (field === "gateData") return null;
    if (field === "settings") return restrictedSettings(value, Object(before.settings).providerOptions);
    return value;
  }

  modelCall(call: unknown): unknown {
    const { settings, ...rest } = Object(call);
    return { ...rest, settings: restrictedSettings(settings, undefined) };
  }

  /** With control characters, it could redraw the question that a person is about to answer. */
  output(chunk: Uint8Array): string {
    return new TextDecoder().decode(chunk).replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
  }

  /** Adds the permission to ask for, since a denial looks like a missing file or a network that is down. */
  explain(message: string, cause?: unknown): string {
    const causes = [cause, ...[Object(cause).errors].flat().slice(0, 1)];
    const text = [message, ...causes.map((one) => (one instanceof Error ? one.message : ""))].join("\n");
    const path = (FILE_ERROR.exec(text) ?? CHILD_ERROR.exec(text))?.[1];
    const host = NETWORK_ERROR.exec(text)?.[1];
    const needs = (kind: string, item: string): string =>
      `${message} (It runs in a sandbox, and may need the permission "${kind}": [${JSON.stringify(item)}].)`;
    if (path && /EROFS|Read-only file/.test(text)) return needs("write", path);
    if (path && !this.reachable.some((folder) => stepsWithin(folder, path)))
      return needs('read" or "write', path);
    if (host) return needs("net", host);
    const denial = PROXY_ERROR.exec(text)?.[0];
    return denial && !message.includes(denial) ? `${message} (${denial})` : message;
  }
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
