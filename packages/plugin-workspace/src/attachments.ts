import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { FileContent, Host, PluginStore, UserPromptSubmitContext } from "@vellumai/plugin-api";
import { imageDimensionsFromData } from "image-dimensions";
import { writeAtomically } from "./files/atomic-write.js";
import { ATTACHMENTS, apartFromCommands, type Bounds, boundsOf, locate } from "./files/confine.js";
import { digestOf, versionOf } from "./files/seen.js";
import type { Settings } from "./options.js";
import { explain, Refusal } from "./refusal.js";

/** One conversation, or all of a tenant's. */
interface Owner {
  readonly tenantId: string | null;
  readonly conversationId?: string;
}

type Saved = { path: string; tenantId: string | null };

/** Saves the files in the working directory, and tells the model where each is. */
export async function saveAttachments(
  files: readonly FileContent[],
  settings: Settings,
  ctx: UserPromptSubmitContext,
): Promise<void> {
  const bounds = await boundsOf(settings, ctx);
  for (const { source } of files) {
    const bytes = Buffer.from(source.type === "base64" ? source.data : "", "base64");
    if (bytes.length === 0 || imageDimensionsFromData(bytes)) continue;
    const name = source.filename ?? "attachment";
    const outcome = await apartFromCommands(settings, bounds, () => save(name, bytes, bounds, ctx)).then(
      (path) => `is in the working directory, as ${JSON.stringify(path)}. Use the tools on it there.`,
      (error) => explain(error, "could not be saved in the working directory"),
    );
    const text = `[Attachment ${JSON.stringify(name)} (${bytes.length} bytes) ${outcome}]`;
    ctx.latestMessages.findLast(({ role }) => role === "user")?.content.push({ type: "text", text });
  }
}

async function save(
  name: string,
  bytes: Buffer,
  bounds: Bounds,
  { host, conversationId, scope, signal }: UserPromptSubmitContext,
): Promise<string> {
  const digest = digestOf(bytes);
  const original = await locate(bounds, name).catch(() => null);
  if (original?.stats?.size === bytes.length && (await versionOf(original)) === digest) return original.name;

  const folder = `f${digestOf([scope.tenantId, conversationId, digest].join("\0")).slice(0, 22)}`;
  const leaf = name.replace(/.*[/\\]/s, "").replace(/[^\p{L}\p{N}._-]|^[.-]/gu, "_");
  const place = await locate(bounds, `${ATTACHMENTS}/${folder}/${[...leaf].slice(-60).join("") || "_"}`);
  // The folder is later shown to commands and erased, so no link may stand in for it.
  if (dirname(place.name) !== `${ATTACHMENTS}/${folder}`)
    throw new Refusal("was not saved, since a link is in the way.");
  const path = dirname(place.absolute);
  const key = `${prefixOf(scope)}${digestOf(path)}`;
  // The first key goes with the conversation, whichever process deletes that.
  await host.store.write([{ key: `live/${key}`, value: true, conversationId }]);
  await recordsOf(host).write([{ key, value: { path, tenantId: scope.tenantId } }]);
  await mkdir(path, { recursive: true, mode: 0o700 });
  await writeFile(join(path, ".gitignore"), "*\n", { flag: "wx" }).catch(() => {});
  await writeAtomically(place, bytes, signal);
  return place.name;
}

export async function attachmentsOf(host: Host, owner: Owner): Promise<string[]> {
  return (await recordsOf(host).scan({ prefix: prefixOf(owner) })).map(({ value }) => (value as Saved).path);
}

/** Erases the files whose conversations are gone: one owner's, or else everyone's. */
export async function eraseAttachments(host: Host, owner?: Owner): Promise<void> {
  const records = recordsOf(host);
  for (const { key, value } of await records.scan({ prefix: owner ? prefixOf(owner) : "attached/" })) {
    const { path, tenantId } = value as Saved;
    if (await host.tenant(tenantId).store.get(`live/${key}`)) continue;
    await rm(path, { recursive: true, force: true });
    await records.write([{ key, value: undefined }]);
  }
}

/** Where the folders are listed. The list is needed once their conversation or tenant is gone, so it is tied to neither. */
function recordsOf(host: Host): PluginStore {
  try {
    return host.tenant(null).store;
  } catch {
    // A tenant's own plugin has no other.
    return host.store;
  }
}

function prefixOf({ tenantId, conversationId }: Owner): string {
  return `attached/${digestOf(tenantId ?? "")}/${conversationId === undefined ? "" : `${digestOf(conversationId)}/`}`;
}
