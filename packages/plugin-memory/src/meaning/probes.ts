/**
 * Sentences about nobody, which show what a model gives for no match. Each is followed by the same in other
 * words, and by something else in some of its words.
 */
export const PROBES: readonly string[] = [
  [
    "The committee adjourned after the vote.",
    "A council meeting ended with a ballot.",
    "The soup cooled after lunch.",
  ],
  ["Granite is an igneous rock.", "Basalt forms from lava.", "Tuesday is an odd choice."],
  ["Please reset the router twice.", "Reboot your wifi modem.", "Please stir the paint."],
  ["That bridge was finished in 1932.", "They built a viaduct decades ago.", "That joke was in poor taste."],
].flat();

/** The vectors of `PROBES`, by their part. */
export function probesIn(vectors: readonly Int8Array[]): Record<"plain" | "reworded" | "decoy", Int8Array>[] {
  return vectors.flatMap((plain, i) =>
    i % 3 ? [] : { plain, reworded: vectors[i + 1] as Int8Array, decoy: vectors[i + 2] as Int8Array },
  );
}
