/**
 * Which folders hold attachments, and for how long. Each has a record, which outlives its conversation, and a
 * use for each run that saved it, which does not. A folder with no use left is erased.
 */
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Host, InitContext, PluginStore, RunScope } from "@vellumai/plugin-api";
import { digestOf } from "./files/seen.js";
import { queued } from "./queue.js";

/** One conversation, or all of a tenant's. */
interface Owner {
  readonly tenantId?: string | null;
  readonly conversationId?: string;
}

type Saved = { path: string; tenantId: string | null };
/** An edit may have the id of the turn that it replaces, so a rewind spares a run that is not over. */
type Use = { turnId: string; isOver: boolean };

/** Erasing a tenant empties its own plugins' store, so those copy their records to these folders. */
const copyFolders = new WeakMap<Host, string>();
/** The conversations in which a run that has saved something is under way. */
const saving = new Set<string>();

/** Erases attachments as their turns are undone. Gives a function that waits for what is being erased. */
export function watchAttachments(ctx: InitContext): () => Promise<void> {
  const { host, logger } = ctx;
  if (ctx.tenantId) copyFolders.set(host, ctx.pluginStorageDir);
  let pending = Promise.resolve();
  const track = (work: Promise<void>): void => {
    const done = work.catch((error) =>
      logger.warn({ code: error?.code }, "Attachments could not be erased."),
    );
    pending = pending.then(() => done);
  };
  // A process that crashed, or lacks this plugin, may have deleted a conversation and left its files.
  track(eraseAttachments(host));
  host.subscribe(
    (event) => {
      if (event.type === "rewound") {
        const isUndone = ({ turnId, isOver }: Use): boolean => isOver && event.turnIds.includes(turnId);
        track(changeUses(host, event, (use) => (isUndone(use) ? undefined : use)));
      } else if (saving.size > 0 && saving.delete(prefixOf(event))) {
        track(changeUses(host, event, (use) => ({ ...use, isOver: true })));
      }
    },
    { types: ["rewound", "agent_loop_exit", "turn_completed", "turn_failed"] },
  );
  return () => pending;
}

/** Call it before the folder is written, so that a crash leaves none that is unknown. */
export function recordAttachment(host: Host, scope: RunScope, path: string): Promise<void> {
  const { tenantId, conversationId, turnId, runId } = scope;
  const prefix = prefixOf(scope);
  const key = prefix + digestOf(path);
  return queued(prefix, async () => {
    saving.add(prefix);
    await host.store.write([
      { key: `live/${key}/${runId}`, value: { turnId, isOver: false }, conversationId },
    ]);
    await recordsOf(host).write([{ key, value: { path, tenantId } }]);
    const copies = copyFolders.get(host);
    if (copies) await writeFile(join(copies, digestOf(key)), JSON.stringify({ key, path }));
  });
}

export async function attachmentsOf(host: Host, owner: Owner): Promise<string[]> {
  return (await recordsOf(host).scan({ prefix: prefixOf(owner) })).map(({ value }) => (value as Saved).path);
}

/** Erases the folders that have no use left: one owner's, or else everyone's. */
export async function eraseAttachments(host: Host, owner?: Owner): Promise<void> {
  const records = recordsOf(host);
  for (const { key, value } of await records.scan({ prefix: owner ? prefixOf(owner) : "attached/" })) {
    const { path, tenantId } = value as Saved;
    const uses = await host.tenant(tenantId).store.scan({ prefix: `live/${key}`, limit: 1 });
    if (uses.length > 0) continue;
    await rm(path, { recursive: true, force: true });
    await records.write([{ key, value: undefined }]);
  }
  const copies = copyFolders.get(host);
  if (copies && owner?.conversationId === undefined) await eraseUnrecorded(records, copies);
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
function changeUses(host: Host, owner: Owner, change: (use: Use) => Use | undefined): Promise<void> {
  const { tenantId = null, conversationId } = owner;
  const { store } = host.tenant(tenantId);
  return queued(prefixOf(owner), async () => {
    for (const { key, value, version } of await store.scan({ prefix: `live/${prefixOf(owner)}` })) {
      await store.write([{ key, value: change(value as Use), ifVersion: version, conversationId }]);
    }
    await eraseAttachments(host, owner);
  });
}

/** The records are needed once their conversation or tenant is gone. A tenant's own plugin has no other store. */
function recordsOf(host: Host): PluginStore {
  return copyFolders.has(host) ? host.store : host.tenant(null).store;
}

function prefixOf({ tenantId, conversationId }: Owner): string {
  return `attached/${digestOf(tenantId ?? "")}/${conversationId === undefined ? "" : `${digestOf(conversationId)}/`}`;
}
