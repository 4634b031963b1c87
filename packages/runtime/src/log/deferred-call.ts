import type { ToolCall } from "@vellumai/plugin-api";
import { isRecord } from "./plain.js";

/** The two tools that stand for all deferred ones, so that finding one never changes a request's tools. */
export const SEARCH_TOOL = "search_deferred_tools";
export const CALL_TOOL = "call_deferred_tool";

/** The call that the model meant: of the deferred tool itself, if it went through `CALL_TOOL`. */
export function meantCall({ id, name, input }: ToolCall): ToolCall {
  if (name !== CALL_TOOL || typeof input.name !== "string") return Object.freeze({ id, name, input });
  const { name: meant, input: nested, ...beside } = input;
  // Models also put the arguments beside the name.
  const given = isRecord(nested) ? { ...beside, ...nested } : beside;
  return Object.freeze({ id, name: meant, input: Object.freeze(given) });
}
