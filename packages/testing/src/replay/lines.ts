import { createHash } from "node:crypto";
import type { ContentBlock, Message, ModelRequest, ToolSpec } from "@vellumai/plugin-api";
import { type TapeEntry, withoutQuotes } from "@vellumai/plugin-tape";

/** What a replay compares. */
export type Subject = "request" | "verdict" | "reply" | "exit";

/** Requests share their messages and tools, so each is written out once. */
const written = new WeakMap<object, readonly string[]>();

/** An entry as lines of text to be diffed, unless it is not compared. */
export function linesOf(entry: TapeEntry): { subject: Subject; lines: readonly string[] } | undefined {
  switch (entry.type) {
    case "model":
      return { subject: "request", lines: requestLines(entry.request) };
    case "reply":
      return { subject: "reply", lines: entry.content.flatMap(blockLines) };
    case "verdict": {
      const { call, verdict, approval } = entry;
      const line = `${call.name} ${JSON.stringify(call.input)} ${verdict}${approval ? `: ${approval.reason}` : ""}`;
      return { subject: "verdict", lines: [line] };
    }
    case "exit":
      return { subject: "exit", lines: [[entry.reason, entry.detail].filter(Boolean).join(": ")] };
    default:
      return undefined;
  }
}

function requestLines({ systemPrompt, settings, tools, messages }: ModelRequest): string[] {
  return [
    `[settings] ${JSON.stringify(settings)}`,
    ...tools.toSorted((a, b) => (a.name < b.name ? -1 : 1)).flatMap((tool) => once(tool, toolLines)),
    "[system]",
    ...(systemPrompt?.split("\n") ?? []),
    ...messages.flatMap((message) => once(message, messageLines)),
  ];
}

function once<Part extends object>(part: Part, write: (part: Part) => string[]): readonly string[] {
  const lines = written.get(part) ?? write(part);
  written.set(part, lines);
  return lines;
}

function toolLines({ name, description, input_schema }: ToolSpec): string[] {
  return [`[tool] ${name} ${JSON.stringify(description)} ${JSON.stringify(input_schema)}`];
}

function messageLines({ role, content }: Message): string[] {
  return [`[${role}]`, ...withoutQuotes(content).flatMap(blockLines)];
}

function blockLines(block: ContentBlock): string[] {
  if (block.type === "text") return block.text.split("\n");
  if (block.type === "tool_use") return [`[call] ${block.name} ${JSON.stringify(block.input)}`];
  if (block.type === "tool_result") {
    const more = block.contentBlocks?.flatMap(blockLines) ?? [];
    return [block.is_error ? "[error result]" : "[result]", ...block.content.split("\n"), ...more];
  }
  const digest = (data: string): string => createHash("sha256").update(data).digest("hex").slice(0, 16);
  const short = (key: string, value: unknown): unknown =>
    key === "data" && typeof value === "string" ? digest(value) : value;
  return [`[${block.type}] ${JSON.stringify(block, short)}`];
}
