/** Before a blank line, a heading or an item of a list. */
const BLOCK_START = /(?=\n[^\S\n]*\n|\n(?:[-*+]|\d+[.)]|#{1,6})[^\S\n])/;
const HEADING = /^(?:(#{1,6})[^\S\n]+(.*)|(\S.*)\n(?:(=+)|-+) *)(?:\n|$)/;
const ITEM = /^(?:[-*+]|\d+[.)])\s/;
/** A line that ends in a colon, or is all bold. */
const INTRODUCTION = /^(?:.{1,100}:\**|\*\*[^*\n]{1,100}\*\*)$/;
const RULE = /^[-*_\s]*$/;
const FENCE = /^ *(?:```|~~~)/gm;

/** Fenced code stays in one block. */
export function cutMarkdown(text: string): string[] {
  const blocks: string[] = [];
  let fences = 0;
  for (const part of text.split(BLOCK_START)) {
    blocks.push(fences % 2 === 1 ? blocks.pop() + part : part);
    fences += part.match(FENCE)?.length ?? 0;
  }
  return blocks;
}

/**
 * Reads one file's blocks in order. Each is given the headings above it, and an item the line that introduces
 * its list, since "- Peanuts" says nothing without "Allergies".
 */
export function markdownReader(): (block: string) => string | undefined {
  /** By level. The last level is for the line that introduces a list. */
  const titles: string[] = [];
  return (block) => {
    let text = block.trim();
    const heading = HEADING.exec(text);
    if (heading) {
      const [whole, hashes, title, underlined, isTop] = heading;
      titles.length = hashes?.length ?? (isTop ? 1 : 2);
      titles[titles.length - 1] = (title ?? underlined ?? "").replace(/[\s#:]+$/, "");
      text = text.slice(whole.length).trim();
    }
    if (RULE.test(text)) return undefined;
    if (!ITEM.test(text)) titles.splice(6);
    const memory = [
      ...titles.filter(Boolean),
      titles.some(Boolean) ? text.replace(/^[-*+]\s+/, "") : text,
    ].join(": ");
    if (!ITEM.test(text) && INTRODUCTION.test(text)) titles[6] = text.replace(/:(\**)$/, "$1");
    return memory;
  };
}
