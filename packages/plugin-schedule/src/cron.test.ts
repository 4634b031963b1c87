import fc from "fast-check";
import { expect, test } from "vitest";
import { nextAfter } from "./cron.js";

const HOUR = 3_600_000;
/** Nuuk's jump ends at midnight, Havana's starts there, and Lord Howe's is half an hour. */
const CHANGES = [
  ["America/New_York", "2027-03-14T07:00Z"],
  ["America/New_York", "2027-11-07T06:00Z"],
  ["America/Nuuk", "2027-03-28T01:00Z"],
  ["America/Nuuk", "2027-10-31T01:00Z"],
  ["America/Havana", "2027-03-14T05:00Z"],
  ["America/Havana", "2027-11-07T05:00Z"],
  ["Australia/Lord_Howe", "2027-04-03T15:00Z"],
  ["Australia/Lord_Howe", "2027-10-02T15:30Z"],
] as const;

function between(timing, from, to) {
  const times = [];
  for (let at = nextAfter(timing, from); at <= to; at = nextAfter(timing, at)) times.push(at);
  return times;
}

test("when clocks change, each time of day still comes once a day, from whenever one asks", () => {
  const hours = fc.constantFrom(0, 1, 2, 3, 23);
  const minutes = fc.constantFrom(["0", 1], ["29", 1], ["45", 1], ["*/40", 2], ["5,25", 2]);
  const asked = fc.integer({ min: -3 * HOUR, max: 3 * HOUR });
  const property = fc.property(
    fc.constantFrom(...CHANGES),
    hours,
    minutes,
    asked,
    ([timeZone, when], hour, [minute, daily], ms) => {
      const timing = { cron: `${minute} ${hour} * * *`, timeZone };
      const change = Date.parse(when);
      const times = between(timing, change - 60 * HOUR, change + 60 * HOUR);
      expect(times).toHaveLength(5 * daily);
      expect(nextAfter(timing, change + ms)).toBe(times.find((at) => at > change + ms));
    },
  );
  fc.assert(property, { seed: 2, numRuns: 250 });
});

test.each([
  ["30 2 * * *", "2027-03-14T00:00Z", ["14T07:30", "15T06:30"]],
  ["30 1 * * *", "2027-11-07T00:00Z", ["07T05:30", "08T06:30"]],
  ["0 * * * *", "2027-11-07T04:30Z", ["07T05:00", "07T06:00", "07T07:00"]],
])("in New York, %s from %s", (cron, from, expected) => {
  const times = between(
    { cron, timeZone: "America/New_York" },
    Date.parse(from),
    Date.parse(from) + 32 * HOUR,
  );
  expect(times.slice(0, expected.length).map((at) => new Date(at).toISOString().slice(8, 16))).toEqual(
    expected,
  );
});
