import { createHash } from "node:crypto";
import { relative, resolve } from "node:path";
import type { PreToolUseContext, ToolDecision, ToolInfo } from "@vellumai/plugin-api";
import type { Policy } from "./options.js";
import { MAX_PATH_CHARS, realPath } from "./patterns/paths.js";
import type { Subject } from "./rules.js";

const MAX_LABEL_CHARS = 300;

/** A call that needs a person's yes, and why. */
export interface Question {
  readonly tool: ToolInfo;
  readonly call: Subject;
  readonly reason: string;
  /** Who must answer, if not the conversation's own user. */
  readonly approver?: string;
}

/** Asks, unless this conversation was told to always allow such calls. Stores that answer when it comes. */
export async function askOrRecall(
  { approval, conversationId, host: { store } }: PreToolUseContext,
  question: Question,
  policy: Policy,
): Promise<ToolDecision> {
  const { tool, call, reason, approver } = question;
  const scope = scopeOf(question, policy);
  const wait: ToolDecision = {
    type: "defer",
    reason,
    scope,
    canRemember: true,
    ...(approver && { approver }),
  };
  // The same words mean something else in another directory, for another plugin's tool, or under a new rule.
  const key = digest([conversationId, call.root, tool.plugin, reason, scope]);
  const seen = digest(call.input);

  if (approval) {
    // Another scope means that the person was answering another gate's question.
    if (approval.remember && approval.scope === scope) {
      await store.write([{ key, value: seen, conversationId }]);
    }
    return wait;
  }
  const grant = await store.get(key);
  if (!grant) return wait;
  // Consent overrides other gates' rejections, so it goes only to the very call that the person saw.
  return grant.value === seen ? { type: "consent", scope } : { type: "approve" };
}

/** Says in words exactly what an "always allow" would cover, such as `edit_file with path "src/a.ts"`. */
function scopeOf({ tool, call }: Question, { rememberBy = {} }: Policy): string {
  const chosen = Object.hasOwn(rememberBy, tool.name) ? rememberBy[tool.name] : undefined;
  if (chosen?.length === 0) return `${tool.name} with any input`;
  const terms = [...(chosen ?? Object.keys(call.input))].sort().map((name) => {
    const value = call.input[name] ?? null;
    const isPath =
      call.pathArguments.includes(name) && typeof value === "string" && value.length <= MAX_PATH_CHARS;
    const shown = isPath ? relative(call.root, realPath(resolve(call.root, value))) || "." : value;
    return `${/^\w+$/.test(name) ? name : JSON.stringify(name)} ${canonical(shown)}`;
  });
  const label = `${tool.name} with ${terms.join(", ") || "no input"}`;
  if (label.length <= MAX_LABEL_CHARS) return label;
  return `${label.slice(0, MAX_LABEL_CHARS).toWellFormed()}… (exactly as in this call: ${digest(label)})`;
}

function digest(value: unknown): string {
  return createHash("sha256").update(canonical(value)).digest("base64url");
}

/** JSON that does not depend on the order of keys. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) =>
    item && typeof item === "object" && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );
}
