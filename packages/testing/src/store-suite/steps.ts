import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { TurnFeedEntry } from "@vellumai/plugin-api";
import type { Commit, FeedTable, InboxItem, Lease, NewConversation, Store } from "@vellumai/runtime";
import { conversation } from "./samples.js";

export type Checks = Record<string, (store: Store) => Promise<void>>;

export const LONG_MS = 600_000;

export function create(store: Store, id: string, fields?: Partial<NewConversation>): Promise<boolean> {
  return store.conversations.create(conversation(id, fields), []);
}

export async function hold(store: Store, id: string, leaseMs = LONG_MS, force = false): Promise<Lease> {
  const grant = await store.leases.acquire(id, leaseMs, force);
  assert.ok(typeof grant === "object", `The lease was refused: ${grant}`);
  return grant.lease;
}

/** Creates a conversation and takes its lease. */
export async function begin(store: Store, id: string, fields: Partial<NewConversation> = {}): Promise<Lease> {
  assert.equal(await create(store, id, fields), true);
  return hold(store, id);
}

export function append(
  store: Store,
  lease: Lease,
  commit: Partial<Commit> = {},
): Promise<readonly InboxItem[]> {
  return store.log.append(lease, { entries: [], status: "idle", turnId: null, checkpointSeq: 0, ...commit });
}

export function readFeed(
  store: Store,
  query: Partial<Parameters<FeedTable["read"]>[0]> = {},
): Promise<TurnFeedEntry[]> {
  return store.feed.read({ after: null, limit: 1000, ...query });
}

/** Starts that many calls at once. */
export function race<Result>(count: number, call: (index: number) => Promise<Result>): Promise<Result[]> {
  return Promise.all(Array.from({ length: count }, (_, index) => call(index)));
}

/** Long enough for any store's clock to move on. */
export function tick(): Promise<void> {
  return sleep(5);
}
