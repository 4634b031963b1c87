import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { FileContent, UserPromptSubmitContext } from "@vellumai/plugin-api";
import { imageDimensionsFromData } from "image-dimensions";
import { recordAttachment } from "./attachment-records.js";
import { writeAtomically } from "./files/atomic-write.js";
import { apartFromCommands, type Bounds, boundsOf, locate, locateAttached } from "./files/confine.js";
import { digestOf, versionOf } from "./files/seen.js";
import type { Settings } from "./options.js";
import { explain } from "./refusal.js";

/** Saves the files in the working directory, and tells the model where each is. */
export async function saveAttachments(
  files: readonly FileContent[],
  settings: Settings,
  ctx: UserPromptSubmitContext,
): Promise<void> {
  for (const { source } of files) {
    const bytes = Buffer.from(source.type === "base64" ? source.data : "", "base64");
    if (bytes.length === 0 || imageDimensionsFromData(bytes)) continue;
    const name = source.filename ?? "attachment";
    const outcome = await boundsOf(settings, ctx)
      .then((bounds) => apartFromCommands(settings, bounds, () => save(name, bytes, bounds, ctx)))
      .then(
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
  const place = await locateAttached(bounds, `${folder}/${[...leaf].slice(-60).join("") || "_"}`);
  const path = dirname(place.absolute);
  await recordAttachment(host, scope, path);
  await mkdir(path, { recursive: true, mode: 0o700 });
  await writeFile(join(path, ".gitignore"), "*\n", { flag: "wx" }).catch(() => {});
  await writeAtomically(place, bytes, signal);
  return place.name;
}
