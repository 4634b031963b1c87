import type { ContentBlock, Message } from "@vellumai/plugin-api";

export function duration(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(2)} s`;
  return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 1 ? Math.min(8, 2 - Math.floor(Math.log10(usd))) : 2)}`;
}

export function count(value: number): string {
  return value.toLocaleString("en-US");
}

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DATE = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

export function moment(at: number): string {
  return (new Date(at).toDateString() === new Date().toDateString() ? TIME : DATE).format(at);
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).toWellFormed()}… (${count(text.length - length)} more characters)`;
}

/** A field's value as lines that diff well: prose stays prose, and nothing is left out. */
export function toLines(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(toLines).join("\n");
  if (isMessage(value)) return `[${value.role}]\n${toLines(value.content)}`;
  if (isBlock(value) && value.type === "text" && !value.providerMetadata) return value.text;
  if (isBlock(value) && value.type === "tool_result") {
    const { content, ...rest } = value;
    return `${JSON.stringify(rest)}\n${content}`;
  }
  return JSON.stringify(value, null, 2) ?? "";
}

function isMessage(value: unknown): value is Message {
  return "role" in Object(value) && "content" in Object(value);
}

function isBlock(value: unknown): value is ContentBlock {
  return "type" in Object(value);
}
