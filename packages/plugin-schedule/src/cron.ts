import { Cron } from "croner";

const DAY_MS = 86_400_000;
/** More than a day's occurrences at the default limit, so that every gap in a pattern is met. */
const SAMPLE = 300;

export interface Timing {
  readonly cron: string;
  readonly timeZone: string;
}

/** Why this cannot be scheduled, or null. */
export function problemWith({ cron, timeZone }: Timing, minIntervalMs: number): string | null {
  try {
    const runs = onWallClock(cron).nextRuns(SAMPLE).map(Number);
    if (nextAfter({ cron, timeZone }, Date.now()) === null) return `"${cron}" never falls due.`;
    const isTooOften = runs.some((at, index) => at - (runs[index - 1] ?? 0) < minIntervalMs);
    return isTooOften ? `Occurrences must be at least ${minIntervalMs / 1000} seconds apart.` : null;
  } catch (error) {
    return (error as Error).message;
  }
}

/**
 * The first occurrence after that moment. A pattern for every hour keeps its pace when clocks change. Any other
 * names times of day: one that comes twice is taken the first time, and one that is jumped over moves with the jump.
 */
export function nextAfter({ cron, timeZone }: Timing, after: number): number | null {
  const offsetAt = offsetsIn(timeZone);
  const fields = cron.trim().split(/\s+/);
  if (fields.at(-4) === "*" || fields[0] === "@hourly") {
    return new Cron(cron, { timezone: timeZone }).nextRun(new Date(after))?.getTime() ?? null;
  }

  // croner's own rule doubles or skips patterns with steps, and skips a jump that ends at midnight.
  const pattern = onWallClock(cron);
  let wall = after + Math.min(offsetAt(after - DAY_MS), offsetAt(after));
  let first = Number.POSITIVE_INFINITY;
  for (;;) {
    const next = pattern.nextRun(new Date(wall));
    if (!next) return Number.isFinite(first) ? first : null;
    wall = next.getTime();
    const offsets = [offsetAt(wall - DAY_MS), offsetAt(wall + DAY_MS)] as const;
    const offset = offsets.find((each) => offsetAt(wall - each) === each);
    const at = wall - (offset ?? offsets[0]);
    if (at <= after) continue;
    first = Math.min(first, at);
    // A time that has moved may now come after the next one.
    if (offset !== undefined) return first;
  }
}

/** Reads times as a clock on the wall shows them, written as if in UTC. */
function onWallClock(cron: string): Cron {
  if (cron.includes(":")) throw new Error(`"${cron}" is a date, and not a cron pattern.`);
  return new Cron(cron, { utcOffset: 0, mode: "5-or-6-parts" });
}

function offsetsIn(timeZone: string): (at: number) => number {
  const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  return (at) => {
    const [, sign = "+", hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(at)) ?? [];
    return (sign === "+" ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  };
}
