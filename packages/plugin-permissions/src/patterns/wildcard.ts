/** Matches all of a text against a pattern in which `*` stands for any text. It never backtracks. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of middle) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

/** Drops the differences of letter case and Unicode form that many file systems ignore. */
export function folded(text: string): string {
  return text.normalize().toLowerCase();
}
