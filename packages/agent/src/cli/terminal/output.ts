import { styleText } from "node:util";
import { printable } from "./printable.js";

// All output goes through here, so nothing from a model, tool or file reaches a terminal unescaped.

export type Style = "dim" | "bold" | "red" | "green" | "yellow" | "cyan";

/** Writes part of a result to stdout. */
export function write(text: string): void {
  process.stdout.write(printable(text));
}

/** Writes a line of results to stdout. */
export function print(text: string, style?: Style): void {
  writeLine(process.stdout, text, style);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** Prints items as JSON lines, or as a table whose last column may be of any width. */
export function printList<Item>(
  items: readonly Item[],
  { json, empty }: { json?: boolean; empty: string },
  toRow: (item: Item) => readonly string[],
): void {
  if (json) for (const item of items) printJson(item);
  else if (items.length === 0) note(empty);
  else print(table(items.map(toRow)));
}

export function table(rows: readonly (readonly string[])[]): string {
  const widthOf = (at: number): number => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0);
  const widths = (rows[0] ?? []).map((_, at) => widthOf(at));
  const lines = rows.map((row) => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  "));
  return lines.map((line) => line.trimEnd()).join("\n");
}

/** Writes a line of commentary to stderr. */
export function note(text: string, style: Style | null = "dim"): void {
  writeLine(process.stderr, text, style ?? undefined);
}

export function warn(text: string): void {
  note(`warning: ${text}`, "yellow");
}

/** A plugin's deliberate no, which is no fault. */
export function showRefusal(words: string): void {
  note(`refused: ${words}`, "yellow");
}

export function reportError(error: unknown): void {
  const detail = error instanceof Error ? (process.env.VELLUM_DEBUG && error.stack) || error.message : error;
  if ((error as { code?: unknown } | null)?.code === "refused") showRefusal((error as Error).message);
  else note(`error: ${detail}`, "red");
}

/** To the minute, in the local time zone. */
export function localTime(at: number): string {
  const shifted = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace("T", " ");
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

function writeLine(stream: NodeJS.WriteStream, text: string, style?: Style): void {
  const safe = printable(text);
  const isStyled = style && stream.isTTY && stream.hasColors();
  stream.write(`${isStyled ? styleText(style, safe, { validateStream: false }) : safe}\n`);
}
