import { encodeTape, type Recorder } from "@vellumai/plugin-tape";
import type { ServerOptions } from "@vellumai/server";
import type { GlobalFlags } from "./invocation.js";
import { replayNow } from "./replayer.js";
import type { Workspace } from "./workspace/workspace.js";

/** Lets the inspector save and replay the turns that its recorder holds. */
export function turnTapes(
  { traces }: Recorder,
  flags: GlobalFlags,
  workspace: Workspace,
): ServerOptions["tapes"] {
  return {
    tape(...ids) {
      const entries = traces.tape(...ids);
      return entries && encodeTape(entries);
    },
    async replay(...ids) {
      const entries = traces.tape(...ids);
      const report = entries && (await replayNow(entries, flags, workspace));
      return report && { isSame: report.isSame, text: report.text };
    },
  };
}
