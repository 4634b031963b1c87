import type { Json, JsonObject, Suspension } from "@vellumai/plugin-api";
import { YES } from "../terminal/confirm.js";
import type { Keyboard } from "../terminal/keyboard.js";
import { note } from "../terminal/output.js";
import { excerpt } from "../terminal/printable.js";

export type Ask = (question: string) => Promise<string | null>;

export function asker(keyboard: Keyboard, signal: AbortSignal): Ask {
  return async (question) => (await keyboard.ask(`${excerpt(question, 300)} `, signal))?.trim() ?? null;
}

export function isQuestion({ data }: Suspension): boolean {
  return Object(data).type === "mcp_question";
}

/** Puts a server's question to the person, one field at a time. */
export async function answerTo({ data }: Suspension, ask: Ask): Promise<JsonObject> {
  const { server, message, url, requestedSchema } = Object(data);
  note(`The MCP server "${server}" asks: ${message}${url ? `\n${url}` : ""}`, null);
  const consent = await ask(url ? "Have you done so? [y]es or [n]o:" : "Answer it? [y]es or [n]o:");
  if (!YES.test(consent ?? "")) return { action: consent === null ? "cancel" : "decline" };
  const content: Record<string, Json> = {};
  for (const [name, field] of Object.entries<Field>(requestedSchema?.properties ?? {})) {
    const isNeeded = requestedSchema.required?.includes(name) && field.default === undefined;
    const choices = choicesOf(field.items ?? field);
    const hint = choices?.join(", ") ?? (field.type === "boolean" ? "y or n" : field.description);
    const question = `${field.title ?? name}${hint ? ` (${hint})` : ""}${isNeeded ? "" : ` [${field.default ?? "optional"}]`}:`;
    while (true) {
      const text = await ask(question);
      if (text === null) return { action: "cancel" };
      const value = text === "" ? undefined : parseValue(text, field);
      if (value !== undefined) content[name] = value;
      if (value !== undefined || (text === "" && !isNeeded)) break;
    }
  }
  return url ? { action: "accept" } : { action: "accept", content };
}

interface Field {
  readonly type?: string;
  readonly title?: string;
  readonly description?: string;
  readonly default?: Json;
  readonly items?: Field;
  readonly enum?: readonly string[];
  readonly oneOf?: readonly { const: string }[];
  readonly anyOf?: Field["oneOf"];
}

function choicesOf(field: Field): readonly string[] | undefined {
  return field.enum ?? (field.oneOf ?? field.anyOf)?.map((choice) => choice.const);
}

/** Undefined if the text is no value of that field. */
function parseValue(text: string, field: Field): Json | undefined {
  if (field.items) {
    const values = text.split(/\s*,\s*/);
    return values.every((value) => choicesOf(field.items as Field)?.includes(value)) ? values : undefined;
  }
  if (field.type === "boolean") return /^(y(es)?|no?)$/i.test(text) ? YES.test(text) : undefined;
  if (field.type === "string") return choicesOf(field)?.includes(text) === false ? undefined : text;
  return (field.type === "integer" ? Number.isInteger : Number.isFinite)(Number(text))
    ? Number(text)
    : undefined;
}
