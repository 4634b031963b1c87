import { MONTHS } from "./english.js";

export const DAY_MS = 86_400_000;
/** The range of `Date`. */
export const MAX_TIME = 8.64e15;

/** The minutes by which the process's time zone is ahead of UTC. */
export function utcOffset(): number {
  return 0 - new Date().getTimezoneOffset();
}

/** What a clock at that offset showed, as if it were UTC. Exactly midnight in UTC is a date with no time, in any zone. */
export function clockTime(at: number, offset: number): number {
  return at % DAY_MS === 0 ? at : Math.max(-MAX_TIME, Math.min(MAX_TIME, at + offset * 60_000));
}

/** A stretch of time that a query names, by `clockTime`. */
export interface Period {
  readonly from: number;
  readonly to: number;
}

const MONTH = `(?<month>${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|")}|sept)\\b\\.?`;
const DAY = "(?<day>[0-3]?\\d)(?:st|nd|rd|th)?\\b";
const YEAR = "(?<year>(?:19|20)\\d\\d)\\b";

/** Most exact first. A month alone needs a preposition, since "may" and "march" are also verbs. */
const DATES = [
  `${YEAR}[-/年](?<month>[01]?\\d)(?:[-/月](?<day>[0-3]?\\d)|月)`,
  `${DAY}(?: of)? ${MONTH}(?:,? ?${YEAR})?`,
  `${MONTH} ${DAY}(?:,? ?${YEAR})?`,
  `${MONTH},? (?:of )?${YEAR}`,
  `(?:in|of|during|last|early|late|mid)[ -]${MONTH}`,
  `(?:in|of|during) ${YEAR}`,
].map((pattern) => new RegExp(`\\b${pattern}`, "i"));

/** Days back from now: the earliest and the latest that the phrase can mean. */
const RELATIVE: readonly [RegExp, number, number][] = [
  [/\b(?:yesterday|last night)\b|昨天|昨日/i, 2, 0.25],
  [/\blast week(?:end)?\b|上周|先週/i, 14, 1],
  [/\blast month\b|上个月|先月/i, 62, 7],
];

/** The period that a query names, and the query without it. A date with no year is the latest up to `newest`. */
export function findPeriod(
  query: string,
  now: number,
  newest: number,
): { period: Period; rest: string } | null {
  for (const pattern of DATES) {
    const match = pattern.exec(query);
    if (match?.groups) {
      return {
        period: calendarPeriod(match.groups, Math.min(now, newest)),
        rest: query.replace(pattern, " "),
      };
    }
  }
  for (const [pattern, earliest, latest] of RELATIVE) {
    if (pattern.test(query)) {
      return { period: { from: now - earliest * DAY_MS, to: now - latest * DAY_MS }, rest: query };
    }
  }
  return null;
}

function calendarPeriod({ year, month, day }: Record<string, string | undefined>, now: number): Period {
  if (!month) return { from: Date.UTC(Number(year), 0), to: Date.UTC(Number(year) + 1, 0) };
  const named = MONTHS.findIndex((name) => name.startsWith(month.toLowerCase()));
  const index = named >= 0 ? named : Number(month) - 1;
  const inYear = (number: number): Period => {
    const from = Date.UTC(number, index, Number(day ?? 1));
    return { from, to: day ? from + DAY_MS : Date.UTC(number, index + 1) };
  };
  if (year) return inYear(Number(year));
  const thisYear = new Date(now).getUTCFullYear();
  return inYear(inYear(thisYear).from <= now ? thisYear : thisYear - 1);
}
