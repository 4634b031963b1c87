import type { ToolDecision } from "@vellumai/plugin-api";
import { messageOf } from "../../errors/errors.js";
import type { Tool } from "../../plugins/tool.js";
import { throwIfCancelled } from "../../waiting/cancellation.js";
import { withDeadline } from "../../waiting/deadline.js";
import type { Run } from "../run.js";
import type { Opinion } from "./gates.js";

/** A tool's own `needsApproval`, as one more gate. Only `false` lets a call run unasked. */
export async function askTool(
  run: Run,
  { definition, info }: Tool,
  input: unknown,
  toolUseId: string,
): Promise<Opinion> {
  const { signal, scope, ids, pipeline } = run;
  const ask = (): unknown =>
    typeof definition.needsApproval !== "function" ||
    definition.needsApproval(input as never, scope, toolUseId);
  let decision: ToolDecision;
  try {
    const entrant = { plugin: info.plugin, tool: info.name };
    const ms = pipeline.services.timeoutMs;
    const isNeeded = await withDeadline(() => pipeline.services.enter(entrant, ask, ids), { signal, ms });
    decision =
      isNeeded === false ? { type: "approve" } : { type: "defer", reason: `${info.name} needs approval.` };
  } catch (thrown) {
    throwIfCancelled(signal);
    decision = { type: "forbid", reason: `its needsApproval function failed: ${messageOf(thrown)}` };
  }
  return { plugin: info.plugin ?? "", decision };
}
