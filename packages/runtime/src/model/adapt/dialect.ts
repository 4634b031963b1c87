import type { RunIds } from "@vellumai/plugin-api";
import { LRUCache } from "lru-cache";
import { digest } from "../../log/ids.js";
import type { Transmission } from "../caller.js";
import type { Route } from "../profiles.js";
import type { AdaptationName } from "../provider.js";
import { ADAPTATIONS, type Adaptation } from "./adaptations.js";
import { type Candidate, culpritCandidates, withoutCulprits } from "./culprits.js";
import { once } from "./outgoing.js";

const MAX_LESSONS = 10_000;
/** A guess may have worked by chance, so it is put to the test again after this long. */
const GUESS_LIFE_MS = 60 * 60 * 1_000;

const ROWS = Object.entries(ADAPTATIONS) as [AdaptationName, Adaptation][];

/** What one profile's server is known to refuse, and what it has taught us since. */
export class Dialect {
  readonly #known: ReadonlySet<AdaptationName>;
  #lessons: LRUCache<string, true> | undefined;

  constructor({ provider, supportsVision }: Route) {
    const known = (provider.adaptations ?? []).filter((name) => name !== "images");
    this.#known = new Set(supportsVision ? known : [...known, "images"]);
  }

  /** The request as the server should take it, with the lessons of `trials` taken as true. */
  restate(original: Transmission, ids: RunIds, trials: readonly Candidate[]): Transmission {
    const knows = this.#knower(trials);
    let restated = knows ? withoutCulprits(original, ids.conversationId, knows) : original;
    for (const [name, { restate }] of ROWS) {
      if (this.#known.has(name) || knows?.(lessonFor(name, original, ids))) restated = restate(restated);
    }
    return restated === original ? original : { ...restated, originalRequest: original.request };
  }

  /** What could still be changed after `trials`, with what the refusal points to first. */
  candidates(
    original: Transmission,
    ids: RunIds,
    trials: readonly Candidate[],
    refusal: string,
  ): Candidate[] {
    const sent = this.restate(original, ids, trials);
    const knows = this.#knower(trials);
    const general = ROWS.filter(
      ([name, { hint, isGuess, restate }]) =>
        (isGuess || hint.test(refusal)) && !this.#known.has(name) && restate(sent) !== sent,
    ).map(([name, { hint }]) => ({
      name,
      lessons: [lessonFor(name, original, ids)],
      isHinted: hint.test(refusal),
    }));
    return [...general, ...culpritCandidates(original, ids.conversationId, refusal)]
      .map((candidate) => ({ ...candidate, lessons: candidate.lessons.filter((lesson) => !knows?.(lesson)) }))
      .filter(({ lessons }) => lessons.length > 0)
      .sort((left, right) => Number(right.isHinted) - Number(left.isHinted));
  }

  learn(changes: readonly Candidate[]): void {
    this.#lessons ??= new LRUCache({ max: MAX_LESSONS });
    for (const { lessons, isHinted } of changes) {
      for (const lesson of lessons) this.#lessons.set(lesson, true, { ttl: isHinted ? 0 : GUESS_LIFE_MS });
    }
  }

  /** Undefined while there is nothing to know, which is nearly always. */
  #knower(trials: readonly Candidate[]): ((lesson: string) => boolean) | undefined {
    if (!this.#lessons && trials.length === 0) return undefined;
    const tried = new Set(trials.flatMap(({ lessons }) => lessons));
    return (lesson) => tried.has(lesson) || this.#lessons?.get(lesson) === true;
  }
}

export const dialectOf: (route: Route) => Dialect = once((route: Route) => new Dialect(route));

function lessonFor(name: AdaptationName, original: Transmission, ids: RunIds): string {
  const scope = ADAPTATIONS[name].scope?.(original, ids);
  return scope === undefined ? name : `${name} ${digest(JSON.stringify(scope))}`;
}
