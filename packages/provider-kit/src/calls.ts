import type { ToolUseContent } from "@vellumai/plugin-api";
import { type Metadata, merge } from "./metadata.js";

const PORTABLE_ID = /^[\w-]{1,40}$/;
const MAY_BE_ROUNDED = /[\d.]{16}|\de\+?\d{3}/i;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(\d+)(?:\.(\d+))?(e[+-]?\d+)?/gi;

/** A call whose arguments are still to come. */
export interface CallStart {
  readonly id: string;
  readonly name: string;
  readonly providerMetadata: Metadata;
}

/** Gives the call an id that every vendor takes. The server's own is kept, since some want it back. */
export function startCall(id: string, name: string, origin: string): CallStart {
  if (PORTABLE_ID.test(id)) return { id, name, providerMetadata: undefined };
  const portable = `call_${crypto.randomUUID().replaceAll("-", "")}`;
  return { id: portable, name, providerMetadata: id ? { [origin]: { callId: id } } : undefined };
}

export function callBlock(start: CallStart, args: string, metadata?: Metadata): ToolUseContent {
  const providerMetadata = merge(start.providerMetadata, metadata);
  const block: ToolUseContent = { type: "tool_use", id: start.id, name: start.name, ...parseArguments(args) };
  return providerMetadata ? { ...block, providerMetadata } : block;
}

/** Arguments that are no JSON object, or that parsing would change, are left as text. */
export function parseArguments(text: string): Pick<ToolUseContent, "input" | "unparsedInput"> {
  try {
    // Servers send nothing at all for a tool that takes no arguments.
    const input = JSON.parse(text.trim() || "{}");
    if (input instanceof Object && !Array.isArray(input) && !hasRoundedInteger(text)) return { input };
  } catch {}
  return { input: {}, unparsedInput: text };
}

function hasRoundedInteger(json: string): boolean {
  if (!MAY_BE_ROUNDED.test(json)) return false;
  for (const [literal, whole, fraction = "", exponent] of json.matchAll(STRING_OR_NUMBER)) {
    const value = Number(literal);
    if (whole === undefined || value <= Number.MAX_SAFE_INTEGER) continue;
    // 6.022e23 is a measurement, and a double keeps all of its digits.
    if (!exponent || value === Number.POSITIVE_INFINITY || whole.length + fraction.length > 15) return true;
  }
  return false;
}
