export type Mask = (text: string) => string;

const DAY_MS = 86_400_000;
const ID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\bcall_[0-9a-f]{32}/gi;

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
const DATE = String.raw`\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}|${MONTH} \d\d?,? \d{4}|\d\d? ${MONTH} \d{4}`;
const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s[AP]M)?(?:Z| ?(?:GMT|UTC))?(?:[+-]\d\d:?\d\d)?(?: \([\w ]+\))?`;
const WEEKDAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? ";
const TIME = new RegExp(
  String.raw`\b(?:(?:${WEEKDAY})?(${DATE})(?:(?:T|,? (?:at )?)${CLOCK})?|(\d{10}|\d{13})\b)`,
  "g",
);

/**
 * Hides what differs between two runs by nature: random ids, the directories, and times near `moments`.
 * Any other date stays, since a plugin that changes one has changed something.
 */
export function masking(moments: readonly number[], directories: readonly string[]): Mask {
  const paths = directories.filter((path) => path.length > 1).sort((a, b) => b.length - a.length);
  const isNear = (time: number): boolean => moments.some((moment) => Math.abs(time - moment) < 2 * DAY_MS);
  const mask: Mask = (text) =>
    paths
      .reduce((masked, path) => masked.replaceAll(path, "<directory>"), text)
      .replace(ID, "<id>")
      .replace(TIME, (whole, date?: string, epoch: string = "") =>
        isNear(date ? Date.parse(date) : Number(epoch.padEnd(13, "0"))) ? "<time>" : whole,
      );
  const known = new Map<string, string>();
  return (text) => {
    if (!known.has(text)) known.set(text, mask(text));
    return known.get(text) as string;
  };
}

export function maskedJson(value: unknown, mask: Mask): string {
  return JSON.stringify(value, (_, part) => (typeof part === "string" ? mask(part) : part));
}
