import type { PreToolUseContext } from "@vellumai/plugin-api";
import { boundsOf, Excluded, locate } from "../files/confine.js";
import { mayHaveLookAlike, respelled } from "../files/look-alike.js";
import { lastSighting, noteAsked } from "../files/seen.js";
import type { Settings } from "../options.js";

/**
 * Spells a call's path as the disk does, so that gates judge the file that will be
 * opened, and notes the version of a file whose change may have to wait for a person. An excluded file is
 * refused here, since showing an approver its change would open it.
 */
export function prepareCall(ctx: PreToolUseContext, settings: Settings): Promise<void> | undefined {
  if (ctx.tool?.plugin !== "workspace") return undefined;
  const { path, replace_all } = ctx.call.input;
  const dependsOnWholeFile = ctx.call.name === "write_file" || replace_all === true;
  const mayBeAsked = !ctx.tool.readOnly && !ctx.approval;
  if (typeof path !== "string" || !(mayBeAsked || dependsOnWholeFile || mayHaveLookAlike(path)))
    return undefined;

  const prepare = async (): Promise<void> => {
    const place = await locate(await boundsOf(settings, ctx), path);
    ctx.call.input.path = await respelled(place.root, path);
    if (mayBeAsked) await noteAsked(place, ctx);
    // If an earlier call of the reply changes the file, this one would do other than was shown, and is asked again.
    if (dependsOnWholeFile) ctx.gateData = { version: (await lastSighting(place, ctx))?.version ?? null };
  };
  // The tool meets any other trouble again, and words it for the model. Here it would end the run.
  return prepare().catch((error) => {
    if (error instanceof Excluded) ctx.decision = { type: "forbid", reason: error.message };
  });
}
