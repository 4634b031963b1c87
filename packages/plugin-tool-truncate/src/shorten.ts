/** Which part of a long result survives. */
export type Keep = "head" | "head-and-tail";

/** A cut moves to a line break if that gives up no more than this part of what is kept. */
const LINE_SLACK = 0.2;
/** Further than any real character reaches, with its accents, skin tones and joiners. */
const CHARACTER_REACH = 256;

let graphemes: Intl.Segmenter | undefined;

/**
 * Shortens texts that are read one after another to `limit` characters in all, the notice included.
 * Gives null if they fit. The cost depends on what is kept, not on what is dropped.
 */
export function shorten(texts: readonly string[], limit: number, keep: Keep): string[] | null {
  const total = lengthOf(texts);
  if (total <= limit) return null;

  const room = limit - notice(total, total).length;
  const tailRoom = keep === "head" ? 0 : Math.floor(room / 2);
  const heads = take(texts, room - tailRoom, headOf);
  const tails = take(texts.toReversed(), tailRoom, tailOf).reverse();
  const cutAt = heads.findIndex((head, index) => head.length !== texts[index]?.length);
  const cutNotice = notice(total - lengthOf(heads) - lengthOf(tails), total);

  // A slice keeps its whole source in memory; a clone does not.
  return heads.map((head, index) =>
    structuredClone(`${head}${index === cutAt ? cutNotice : ""}${tails[index]}`.toWellFormed()),
  );
}

function notice(cut: number, total: number): string {
  return (
    `\n\n[Truncated: ${cut} of ${total} characters were cut here. ` +
    "To see them, ask for a smaller part: a range, a page, a filter or a narrower query.]\n\n"
  );
}

function lengthOf(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}

/** Whole texts while they fit, then a part of one, then empty ones. */
function take(texts: readonly string[], room: number, part: typeof headOf): string[] {
  let left = room;
  return texts.map((text) => {
    const kept = text.length <= left ? text : left > 0 ? part(text, left) : "";
    left = Math.max(0, left - text.length);
    return kept;
  });
}

function headOf(text: string, room: number): string {
  const lineEnd = text.lastIndexOf("\n", room);
  const end = lineEnd >= room * (1 - LINE_SLACK) ? lineEnd : room;
  return text.slice(0, characterAt(text, end).start);
}

function tailOf(text: string, room: number): string {
  const before = text.length - room - 1;
  const skipped = text.slice(before, before + room * LINE_SLACK).indexOf("\n");
  return text.slice(characterAt(text, before + Math.max(0, skipped)).end);
}

/** The bounds of what a reader sees as one character. */
function characterAt(text: string, index: number): { start: number; end: number } {
  graphemes ??= new Intl.Segmenter();
  const from = Math.max(0, index - CHARACTER_REACH);
  const nearby = graphemes.segment(text.slice(from, index + CHARACTER_REACH));
  const found = nearby.containing(index - from) as Intl.SegmentData;
  return { start: from + found.index, end: from + found.index + found.segment.length };
}
