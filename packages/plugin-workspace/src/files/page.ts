import { wholeCut } from "../characters.js";
import { encodedNote, splitEncoded } from "./encoded.js";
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
  /** True if a note stands for some encoded data. */
  readonly hasEncoded: boolean;
}

/** Takes one page from a stream of text, and holds no more than that page and one chunk. */
export async function takePage(
  chunks: AsyncIterable<string>,
  from: Position,
  { maxLines, maxChars, showsEncoded }: { maxLines: number; maxChars: number; showsEncoded: boolean },
): Promise<Page> {
  const lines: string[] = [];
  let [line, column, lastLine, room] = [1, 1, 0, maxChars];
  let shown = "";
  let hasEncoded = false;
  const firstColumn = (): number => (line === from.line ? from.column : 1);
  const finishLine = (): void => {
    lines.push(`${line}\t${shown}`);
    room -= `${line}\t\n`.length;
    shown = "";
  };

  for await (const [chunk, isEncoded] of inPieces(chunks, showsEncoded)) {
    let note = isEncoded ? encodedNote(chunk) : null;
    for (let start = 0; start < chunk.length; ) {
      const lineFeed = chunk.indexOf("\n", start);
      const end = lineFeed < 0 ? chunk.length : lineFeed;
      if (line >= from.line) {
        const skipped = Math.min(end - start, Math.max(0, firstColumn() - column));
        const rest = chunk.slice(wholeCut(chunk, start + skipped), end);
        const piece = rest === "" ? rest : (note ?? rest);
        // A page ends between lines, unless its first line alone is too long for it.
        if (lines.length > 0 && (lines.length >= maxLines || piece.length > room)) {
          return { lines, next: { line, column: 1 }, lastLine, hasEncoded };
        }
        if (isEncoded && piece !== "") [note, hasEncoded] = ["", true];
        else if (piece.length > room) {
          const taken = wholeCut(piece, Math.max(0, room));
          shown += piece.slice(0, taken);
          finishLine();
          return {
            lines,
            next: { line, column: column + (end - start) - piece.length + taken },
            lastLine: line,
            hasEncoded,
          };
        }
        shown += piece;
        room -= piece.length;
        // The further lines of wrapped data are not shown at all.
        if (lineFeed >= 0 && (shown !== "" || !isEncoded)) finishLine();
      }
      lastLine = line;
      column = lineFeed < 0 ? column + end - start : 1;
      if (lineFeed >= 0) line++;
      start = end + 1;
    }
  }
  if (lastLine === line && line >= from.line) finishLine();
  return { lines, next: null, lastLine, hasEncoded };
}

/** Turns line ends into line feeds, and sets encoded data apart. */
async function* inPieces(
  chunks: AsyncIterable<string>,
  showsEncoded: boolean,
): AsyncGenerator<[text: string, isEncoded: boolean]> {
  let lineEnd: string | undefined;
  let held = "";
  for await (const chunk of chunks) {
    lineEnd ??= hasCrLineEnds(chunk) ? "\r" : "\r\n";
    const whole = held + chunk;
    // A CRLF may lie across two chunks.
    held = lineEnd === "\r\n" && whole.endsWith("\r") ? "\r" : "";
    const text = whole.slice(0, whole.length - held.length).replaceAll(lineEnd, "\n");
    const pieces = showsEncoded ? [text] : splitEncoded(text);
    for (const [index, piece] of pieces.entries()) yield [piece, index % 2 === 1];
  }
  yield [held, false];
}
