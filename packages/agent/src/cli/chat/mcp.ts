import type { Json, JsonObject, Suspension } from "@vellumai/plugin-api";
import type { Keyboard } from "../terminal/keyboard.js";
import { note, table } from "../terminal/output.js";
import { excerpt } from "../terminal/printable.js";
import { mcpOf } from "../workspace/mcp.js";
import { localUser } from "../workspace/workspace.js";
import { YES } from "./approvals.js";
import type { Seat } from "./seat.js";

type Ask = (question: string) => Promise<string | null>;

export function asker(keyboard: Keyboard, signal: AbortSignal): Ask {
  return async (question) => (await keyboard.ask(`${excerpt(question, 300)} `, signal))?.trim() ?? null;
}

async function promptsOf({ runtime }: Seat) {
  const servers = (await mcpOf.get(runtime)?.servers({ userId: localUser() })) ?? [];
  return servers.flatMap(({ name: server, prompts }) =>
    prompts.map((prompt) => ({ ...prompt, server, command: `/${server}:${prompt.name}` })),
  );
}

export async function showPrompts(seat: Seat): Promise<void> {
  const rows = (await promptsOf(seat)).map(({ command, arguments: wanted = [], description = "" }) => [
    excerpt([command, ...wanted.map(({ name, required }) => (required ? name : `[${name}]`))].join(" "), 100),
    excerpt(description, 100),
  ]);
  note(rows.length > 0 ? table(rows) : "(no MCP server has prompts)", null);
}

/** The text for `/server:prompt words`, if there is one. Each word is one argument, and the last takes the rest. */
export async function promptFor(entry: string, seat: Seat, ask: Ask): Promise<string | undefined> {
  if (!/^\/\S+:/.test(entry)) return undefined;
  const prompt = (await promptsOf(seat)).find(({ command }) => `${entry} `.startsWith(`${command} `));
  if (!prompt) return undefined;
  const words = entry.slice(prompt.command.length).trim().split(/ +/);
  const values: Record<string, string> = {};
  for (const [at, { name, required }] of (prompt.arguments ?? []).entries()) {
    const given = at + 1 === prompt.arguments?.length ? words.slice(at).join(" ") : words[at];
    const value = given || (required && (await ask(`${name}:`)));
    if (value) values[name] = value;
    else if (required) throw new Error(`The prompt needs ${name}.`);
  }
  return mcpOf.get(seat.runtime)?.prompt(prompt.server, prompt.name, values, { userId: localUser() });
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
