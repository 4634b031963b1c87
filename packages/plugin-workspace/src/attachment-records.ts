/**
 * Which folders hold attachments, and for how long. Each has a record, which outlives its conversation, and a
 * use for each run that saved it, which does not. A folder with no use left is erased.
 */
import { existsSync } from "node:fs";
import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type {
  Host,
  InitContext,
  PluginStore,
  RunScope,
  TenantHost,
  TurnFeedEntry,
  TurnFeedQuery,
} from "@vellumai/plugin-api";
import { locateAttached, tenantsOwn } from "./files/confine.js";
import { digestOf } from "./files/seen.js";
import { queued } from "./queue.js";
import type { Job } from "./tools/definitions.js";

/** One conversation, or all of a tenant's. */
interface Owner {
  readonly tenantId?: string | null;
  readonly conversationId?: string;
}

/** `isMoved` says that its conversation has gone into a tenant, and the folder has not followed yet. */
type Saved = { path: string; tenantId: string | null; isMoved?: true };
/**
 * An edit may have the id of the turn that it replaces, so a rewind spares a run that is not over. Once it is,
 * `after` tells how far the feed is known to hold no rewind of it.
 */
type Use = { conversationId: string; turnId: string; after?: string | null };

/** The conversations in which a run that has saved something is under way. */
const saving = new Set<string>();
/** Settles when the records are up to date. */
export const upkeep: WeakMap<Host, Promise<void>> = new WeakMap();

/** Erases attachments as their turns are undone. */
export function watchAttachments(ctx: InitContext): void {
  const { host, logger } = ctx;
  const track = (work: Promise<void>): void => {
    const done = work.catch((error) =>
      logger.warn({ code: error?.code }, "Attachments could not be erased."),
    );
    upkeep.set(host, upkeep.get(host)?.then(() => done) ?? done);
  };
  track(catchUp(ctx));
  host.subscribe(
    (event) => {
      if (event.type === "rewound") {
        const isUndone = ({ turnId, after }: Use): boolean =>
          after !== undefined && event.turnIds.includes(turnId);
        track(changeUses(host, event, (use) => (isUndone(use) ? undefined : use)));
      } else if (saving.size > 0 && saving.delete(prefixOf(event))) {
        track(
          changeUses(host, event, async (use, { turns }) => ({
            after: (await turns({ fromEnd: true })).cursor,
            ...use,
          })),
        );
      }
    },
    { types: ["rewound", "agent_loop_exit", "turn_completed", "turn_failed"] },
  );
}

/** Call it before the folder is written, so that a crash leaves none that is unknown. */
export function recordAttachment(host: Host, scope: RunScope, path: string): Promise<void> {
  const { tenantId, conversationId, turnId, runId } = scope;
  const prefix = prefixOf(scope);
  const key = prefix + digestOf(path);
  return queued(prefix, async () => {
    saving.add(prefix);
    await host.store.write([
      { key: `${usesOf(key)}/${runId}`, value: { conversationId, turnId }, conversationId },
    ]);
    await recordsOf(host).write([{ key, value: { path, tenantId } }]);
    // Erasing a tenant empties its own plugins' store, so those keep a copy on disk.
    const copies = tenantsOwn.get(host);
    if (copies) await writeFile(join(copies, digestOf(key)), JSON.stringify({ key, path }));
  });
}

export async function attachmentsOf(host: Host, owner: Owner): Promise<string[]> {
  return (await recordsOf(host).scan({ prefix: prefixOf(owner) })).map(({ value }) => (value as Saved).path);
}

/** Puts what a conversation saved before it had a tenant where its model was told to look. */
export async function bringMovedAttachments(job: Job): Promise<void> {
  const records = recordsOf(job.host);
  await upkeep.get(job.host);
  for (const { key, value } of await records.scan({ prefix: prefixOf(job.scope) })) {
    const { path, tenantId, isMoved } = value as Saved;
    if (!isMoved) continue;
    const { absolute, stats } = await locateAttached(job, basename(path));
    await mkdir(dirname(absolute), { recursive: true, mode: 0o700 });
    if (!stats && existsSync(path)) await cp(path, absolute, { recursive: true });
    if (absolute !== path) await rm(path, { recursive: true, force: true });
    await records.write([{ key, value: { path: absolute, tenantId } }]);
  }
}

/** Erases the folders that have no use left. */
export async function eraseAttachments(host: Host, owner: Owner): Promise<void> {
  const records = recordsOf(host);
  for (const { key, value } of await records.scan({ prefix: prefixOf(owner) })) {
    const { path, tenantId } = value as Saved;
    if (await isUsed(host.tenant(tenantId), key)) continue;
    await rm(path, { recursive: true, force: true });
    await records.write([{ key, value: undefined }]);
  }
  const copies = tenantsOwn.get(host);
  if (copies && owner.conversationId === undefined) await eraseUnrecorded(records, copies);
}

/** A process that crashed, or lacks this plugin, may have moved, rewound or deleted a conversation. */
async function catchUp({ host, tenantId }: InitContext): Promise<void> {
  for (const { key } of await recordsOf(host).scan({ prefix: prefixOf({}) })) {
    if (await isUsed(host.tenant(null), key)) continue;
    await followMoves(host);
    break;
  }
  const saved = (await recordsOf(host).scan({ prefix: "attached/" })).map(
    ({ value }) => (value as Saved).tenantId,
  );
  for (const id of new Set([tenantId, ...saved])) await changeUses(host, { tenantId: id }, unlessRewound);
}

/** `moveToTenants` takes a conversation's uses along, and leaves its records behind. */
async function followMoves(host: Host): Promise<void> {
  const records = recordsOf(host);
  for await (const entry of feedOf(host.tenant(null), {})) {
    if (entry.type !== "conversations_moved") continue;
    for (const use of await host.tenant(entry.tenantId).store.scan({ prefix: "live/" })) {
      const id = use.key.split("/").slice(1, 3).join("/");
      const old = await records.get(prefixOf({}) + id);
      if (!old) continue;
      await records.write([
        { key: old.key, value: undefined },
        {
          key: prefixOf(entry) + id,
          value: { ...(old.value as Saved), tenantId: entry.tenantId, isMoved: true },
        },
      ]);
    }
  }
}

async function unlessRewound(use: Use, tenant: TenantHost): Promise<Use | undefined> {
  const { conversationId, turnId } = use;
  let { after } = use;
  if (after === undefined) return use;
  for await (const entry of feedOf(tenant, { conversationId, after })) {
    if (entry.type === "conversation_rewound" && !entry.isResumed && entry.turnIds.includes(turnId))
      return undefined;
    after = entry.cursor;
  }
  return after === use.after ? use : { ...use, after };
}

async function* feedOf({ turns }: TenantHost, query: TurnFeedQuery): AsyncGenerator<TurnFeedEntry> {
  for (
    let page = await turns(query);
    page.entries.length > 0;
    page = await turns({ ...query, after: page.cursor })
  ) {
    yield* page.entries;
  }
}

async function eraseUnrecorded(records: PluginStore, copies: string): Promise<void> {
  for (const name of await readdir(copies)) {
    // One that is still being written, or was just erased, is passed over.
    const copy = await readFile(join(copies, name), "utf8")
      .then(JSON.parse)
      .catch(() => null);
    if (!copy?.key || digestOf(copy.key) !== name || (await records.get(copy.key))) continue;
    await rm(copy.path, { recursive: true, force: true });
    await rm(join(copies, name), { force: true });
  }
}

/** In the order of the conversation's events and saves. `change` gives undefined to end a use. */
function changeUses(
  host: Host,
  owner: Owner,
  change: (use: Use, tenant: TenantHost) => Use | undefined | Promise<Use | undefined>,
): Promise<void> {
  const tenant = host.tenant(owner.tenantId ?? null);
  return queued(prefixOf(owner), async () => {
    for (const { key, value: old, version } of await tenant.store.scan({ prefix: usesOf(prefixOf(owner)) })) {
      const [{ conversationId }, value] = [old as Use, await change(old as Use, tenant)];
      if (value !== old) await tenant.store.write([{ key, value, ifVersion: version, conversationId }]);
    }
    await eraseAttachments(host, owner);
  });
}

async function isUsed({ store }: TenantHost, key: string): Promise<boolean> {
  return (await store.scan({ prefix: usesOf(key), limit: 1 })).length > 0;
}

/** A use is in its tenant's store, and its key names no tenant, so that it can move to another. */
function usesOf(recordKey: string): string {
  return recordKey.replace(/^attached\/[^/]+/, "live");
}

/** The records are needed once their conversation or tenant is gone. A tenant's own plugin has no other store. */
function recordsOf(host: Host): PluginStore {
  return tenantsOwn.has(host) ? host.store : host.tenant(null).store;
}

function prefixOf({ tenantId, conversationId }: Owner): string {
  return `attached/${digestOf(tenantId ?? "")}/${conversationId === undefined ? "" : `${digestOf(conversationId)}/`}`;
}
