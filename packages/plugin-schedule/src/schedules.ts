import { hash, randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { StoreWrite, TenantHost } from "@vellumai/plugin-api";
import { nextAfter, type Timing } from "./cron.js";

/** An occurrence whose turn has not been seen for this long is given up on, so that the next is not lost too. */
const GIVE_UP_MS = 86_400_000;

export interface Terms extends Timing {
  readonly prompt: string;
  readonly once: boolean;
}

/** Each schedule has one notice, for its next occurrence. The turn that this starts sets the one after. */
export interface Stored {
  readonly id: string;
  readonly terms: Terms;
  /** New whenever the terms change. With `nextAt`, it names one occurrence for good. */
  readonly version: string;
  readonly nextAt: number;
  /** The notice's. Null until that is known to be stored. */
  readonly turnId: string | null;
  /** For one that the model made: a digest of the user whose limit it counts against. */
  readonly owner: string | null;
}

export interface Limits {
  readonly maxPerConversation: number;
  readonly maxPerUser: number;
}

export function ownerOf(userId: string | null): string {
  return digest(JSON.stringify(userId));
}

/** One conversation's schedules. They are one stored value, which any process changes only if it has the latest. */
export class Schedules {
  readonly #host: TenantHost;
  readonly #conversationId: string;
  readonly #key: string;

  constructor(host: TenantHost, conversationId: string) {
    this.#host = host;
    this.#conversationId = conversationId;
    this.#key = `schedules/${digest(conversationId)}`;
  }

  async list(): Promise<readonly Stored[]> {
    return (await this.#read()).all;
  }

  /** Adds one, or replaces the one with that id. The same terms again change nothing. */
  async set(id: string, terms: Terms, owner: string | null, limits: Limits): Promise<Stored> {
    let result: Stored | undefined;
    await this.#change(async (all) => {
      const old = all.find((each) => each.id === id);
      result = old;
      if (isDeepStrictEqual(old?.terms, terms)) return null;
      if (old) await this.#withdraw(old);
      else await this.#requireRoom(all, owner, limits);
      const nextAt = nextAfter(terms, Date.now()) as number;
      result = { id, terms, version: randomUUID(), nextAt, turnId: null, owner };
      return [...all.filter((each) => each !== old), result];
    });
    await this.advance(null);
    return result as Stored;
  }

  async remove(isMeant: (schedule: Stored) => boolean): Promise<boolean> {
    return this.#change(async (all) => {
      const old = all.find(isMeant);
      if (!old) return null;
      await this.#withdraw(old);
      return all.filter((each) => each !== old);
    });
  }

  /**
   * Moves on the schedule whose occurrence is that turn, and stores any notice that is missing. It can be cut
   * short at any point and done again, since an occurrence is stored before its notice, which has a key.
   */
  async advance(turnId: string | null): Promise<void> {
    for (;;) {
      const { all, version } = await this.#read();
      const now = Date.now();
      const isOver = (each: Stored): boolean => each.turnId === turnId || each.nextAt < now - GIVE_UP_MS;
      const schedule = all.find((each) => each.turnId === null || isOver(each));
      if (!schedule) return;
      if (schedule.turnId === null) {
        await this.#arm(schedule);
        continue;
      }
      // Counting from now, occurrences that were missed have fired once in all.
      const nextAt = schedule.terms.once ? null : nextAfter(schedule.terms, Math.max(now, schedule.nextAt));
      const next = nextAt === null ? [] : [{ ...schedule, nextAt, turnId: null }];
      const moved = all.flatMap((each) => (each === schedule ? next : each));
      await this.#write(all, moved, version);
    }
  }

  async #arm(schedule: Stored): Promise<void> {
    const turnId = await this.#notify(schedule);
    let isWanted = false;
    await this.#change(async (all) => {
      const same = all.find(
        ({ version, nextAt }) => version === schedule.version && nextAt === schedule.nextAt,
      );
      isWanted = same !== undefined;
      return same ? all.map((each) => (each === same ? { ...same, turnId } : each)) : null;
    });
    if (!isWanted && schedule.nextAt > Date.now())
      await this.#host.cancelNotice(this.#conversationId, turnId);
  }

  async #notify({ id, terms, version, nextAt }: Stored): Promise<string> {
    const due = new Date(nextAt).toLocaleString("en-GB", { timeZone: terms.timeZone });
    const text = `The schedule "${id}" fell due at ${due} (${terms.timeZone}). It was set up for this task:\n${terms.prompt}`;
    const options = { at: nextAt, idempotencyKey: `schedule:${version}:${nextAt}` };
    return (await this.#host.notify(this.#conversationId, text, options)).turnId;
  }

  async #withdraw(schedule: Stored): Promise<void> {
    if (schedule.turnId === null && schedule.nextAt <= Date.now()) return;
    // A repeat gives the id of a notice that was stored just before a crash.
    const turnId = schedule.turnId ?? (await this.#notify(schedule).catch(() => null));
    if (turnId) await this.#host.cancelNotice(this.#conversationId, turnId);
  }

  async #requireRoom(all: readonly Stored[], owner: string | null, limits: Limits): Promise<void> {
    if (all.length >= limits.maxPerConversation) {
      throw new RangeError(
        `A conversation can have ${limits.maxPerConversation} schedules (maxPerConversation).`,
      );
    }
    const owned = owner === null ? null : await this.#host.store.scan({ prefix: `owned/${owner}/` });
    if (owned && owned.length >= limits.maxPerUser) {
      throw new RangeError(`A user can have ${limits.maxPerUser} schedules (maxPerUser).`);
    }
  }

  /** Tries `edit` until no other process has written meanwhile. False if it gives null, for no change. */
  async #change(edit: (all: readonly Stored[]) => Promise<readonly Stored[] | null>): Promise<boolean> {
    for (;;) {
      const { all, version } = await this.#read();
      const edited = await edit(all);
      if (!edited) return false;
      if (await this.#write(all, edited, version)) return true;
    }
  }

  async #read(): Promise<{ all: readonly Stored[]; version: string | null }> {
    const entry = await this.#host.store.get(this.#key);
    return { all: (entry?.value ?? []) as unknown as Stored[], version: entry?.version ?? null };
  }

  /** Every key is tied to the conversation, and so is erased with it, its user or its tenant. */
  #write(before: readonly Stored[], after: readonly Stored[], ifVersion: string | null): Promise<boolean> {
    const conversationId = this.#conversationId;
    const counted = (all: readonly Stored[], value: true | undefined): [string, StoreWrite][] =>
      all.flatMap(({ owner, version }) => {
        const key = `owned/${owner}/${version}`;
        return owner === null ? [] : [[key, { key, value, conversationId }]];
      });
    const counts = new Map([...counted(before, undefined), ...counted(after, true)]);
    const value = after.length > 0 ? after : undefined;
    return this.#host.store.write([{ key: this.#key, value, ifVersion, conversationId }, ...counts.values()]);
  }
}

export function digest(text: string): string {
  return hash("sha256", text, "hex").slice(0, 32);
}
