import { wholeCut } from "../characters.js";
import { hasCrLineEnds } from "./encoding.js";

/** A line and a character in it, both counted from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export interface Page {
  /** Each line as its number, a tab and its text. */
  readonly lines: readonly string[];
  /** Where the next page starts; null at the end of the file. */
  readonly next: Position | null;
  /** The last line that was seen, whether or not it is on the page. */
  readonly lastLine: number;
}

/** Takes one page from a stream of text, and holds no more than that page and one chunk. */
export async function takePage(
  chunks: AsyncIterable<string>,
  from: Position,
  { maxLines, maxChars }: { maxLines: number; maxChars: number },
): Promise<Page> {
  const lines: string[] = [];
  let [line, column, lastLine, room] = [1, 1, 0, maxChars];
  let shown = "";
  const firstColumn = (): number => (line === from.line ? from.column : 1);
  const finishLine = (): void => {
    lines.push(`${line}\t${shown}`);
    room -= `${line}\t\n`.length;
    shown = "";
  };

  for await (const chunk of withLineFeedsOnly(chunks)) {
    for (let start = 0; start < chunk.length; ) {
      const lineFeed = chunk.indexOf("\n", start);
      const end = lineFeed < 0 ? chunk.length : lineFeed;
      if (line >= from.line) {
        const skipped = Math.min(end - start, Math.max(0, firstColumn() - column));
        const piece = chunk.slice(wholeCut(chunk, start + skipped), end);
        // A page ends between lines, unless its first line alone is too long for it.
        if (lines.length > 0 && (lines.length >= maxLines || piece.length > room)) {
          return { lines, next: { line, column: 1 }, lastLine };
        }
        if (piece.length > room) {
          const taken = wholeCut(piece, room);
          shown += piece.slice(0, taken);
          finishLine();
          return {
            lines,
            next: { line, column: column + (end - start) - piece.length + taken },
            lastLine: line,
          };
        }
        shown += piece;
        room -= piece.length;
        if (lineFeed >= 0) finishLine();
      }
      lastLine = line;
      column = lineFeed < 0 ? column + end - start : 1;
      if (lineFeed >= 0) line++;
      start = end + 1;
    }
  }
  if (lastLine === line && line >= from.line) finishLine();
  return { lines, next: null, lastLine };
}

async function* withLineFeedsOnly(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let lineEnd: string | undefined;
  let held = "";
  for await (const chunk of chunks) {
    lineEnd ??= hasCrLineEnds(chunk) ? "\r" : "\r\n";
    const text = held + chunk;
    // A CRLF may lie across two chunks.
    held = lineEnd === "\r\n" && text.endsWith("\r") ? "\r" : "";
    yield text.slice(0, text.length - held.length).replaceAll(lineEnd, "\n");
  }
  yield held;
}
