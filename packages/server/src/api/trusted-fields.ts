import type { SendOptions } from "@vellumai/runtime";
import { type Caller, TRUSTED_FIELDS } from "../options.js";
import type { Access } from "./access.js";
import { defined } from "./defined.js";
import { Refusal } from "./refusals.js";

type Stamp = Pick<SendOptions, "userId" | "context" | "metadata" | "trustClass" | "toolNames" | "maxSteps">;

/** Refuses a body that sets what this caller may not. */
export function checkFields({ caller, settings: { canSet } }: Access, body: Record<string, unknown>): void {
  const field = TRUSTED_FIELDS.find((name) => body[name] !== undefined && canSet?.(caller, name) !== true);
  if (field) {
    throw new Refusal(403, "field_not_allowed", `The server's canSet does not let you set "${field}".`);
  }
}

/** What the embedder says of this caller's messages. It wins over what a request says. */
export function stampOf(caller: Caller, asked: Stamp = {}): Stamp {
  const userId = actingUser(caller, asked.userId ?? undefined);
  const toolNames =
    asked.toolNames?.filter((name) => caller.toolNames?.includes(name) ?? true) ?? caller.toolNames;
  const maxSteps = asked.maxSteps
    ? Math.min(asked.maxSteps, caller.maxSteps ?? asked.maxSteps)
    : caller.maxSteps;
  return {
    ...defined({ userId, toolNames, maxSteps, trustClass: caller.trustClass ?? asked.trustClass }),
    context: { ...asked.context, ...caller.context } as Stamp["context"],
    metadata: { ...asked.metadata, ...caller.metadata },
  };
}

/** The user that a request acts for. Only a caller who reaches everyone can name another. */
export function actingUser({ userId }: Caller, named = userId): string | undefined {
  if (userId === undefined || named === userId) return named;
  throw new Refusal(403, "field_not_allowed", 'You cannot set "userId" to another user.');
}
