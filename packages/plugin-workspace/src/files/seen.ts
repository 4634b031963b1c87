import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { ToolContext } from "@vellumai/plugin-api";
import { Refusal } from "../refusal.js";
import type { Place } from "./confine.js";
import { MAX_FILE_BYTES, READ_FLAGS } from "./encoding.js";

type Viewer = Pick<ToolContext, "host" | "scope">;

/** What a conversation last saw of a file. It is stored, because an approval may outlast the process. */
type Sighting = {
  readonly version: string | null;
  /** The run that showed it to an approver. Absent if the model read or wrote it. */
  readonly askedIn?: { readonly turnId: string; readonly runId: string };
};

export function digestOf(content: Buffer | string): string {
  return createHash("sha256").update(content).digest("base64url");
}

/** Null where there is nothing that a tool could overwrite. */
export async function versionOf({ absolute, stats }: Place): Promise<string | null> {
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return null;
  return digestOf(await readFile(absolute, { flag: READ_FLAGS }));
}

/** Records the version that the model has read or written. */
export async function noteSeen(place: Place, version: string | null, viewer: Viewer): Promise<void> {
  const known = await lastSighting(place, viewer);
  if (known?.version !== version || known.askedIn) await record(place, { version }, viewer);
}

/** Records the version that an approver would be shown, unless the model has seen one itself. */
export async function noteAsked(place: Place, viewer: Viewer): Promise<void> {
  const known = await lastSighting(place, viewer);
  const { turnId, runId } = viewer.scope;
  // A resumed turn gates again, as when the approver edited the call. What they saw still stands.
  const stands =
    known && (!known.askedIn || (known.askedIn.turnId === turnId && known.askedIn.runId !== runId));
  if (!stands) await record(place, { version: await versionOf(place), askedIn: { turnId, runId } }, viewer);
}

export async function requireUnchanged(place: Place, viewer: Viewer): Promise<void> {
  const known = await lastSighting(place, viewer);
  // A call that runs in the run that gated it was shown to nobody.
  if (!known || known.askedIn?.runId === viewer.scope.runId) return;
  const version = await versionOf(place);
  if (version === null || version === known.version) return;
  const since = known.askedIn ? "approval was asked for" : "you last saw it";
  throw new Refusal(
    `${place.name} has changed since ${since}, so it was left as it is. Read it again first.`,
  );
}

export async function lastSighting(place: Place, viewer: Viewer): Promise<Sighting | undefined> {
  return (await viewer.host.store.get(keyOf(place, viewer)))?.value as Sighting | undefined;
}

async function record(place: Place, value: Sighting, viewer: Viewer): Promise<void> {
  const { conversationId } = viewer.scope;
  await viewer.host.store.write([{ key: keyOf(place, viewer), value, conversationId }]);
}

function keyOf({ absolute }: Place, { scope }: Viewer): string {
  return `seen/${digestOf(`${scope.conversationId}\0${absolute}`)}`;
}
