/** A part of a system prompt that is about one tool, or with a final `*` about all that start alike. */
const NOTE = /(?:\n\n)?<(\w+) tools="([\w-]+)(\*?)">.*?<\/\1>/gs;

/** Leaves out the notes whose tools have all been removed, by whichever hook. */
export function withoutStaleNotes(
  prompt: string,
  before: readonly string[],
  after: readonly string[],
): string {
  return prompt.replace(NOTE, (note, _tag, start: string, star: string) => {
    const isAbout = (name: string): boolean => (star ? name.startsWith(start) : name === start);
    return before.some(isAbout) && !after.some(isAbout) ? "" : note;
  });
}
