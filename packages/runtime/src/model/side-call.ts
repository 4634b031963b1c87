import type { Completion } from "@vellumai/plugin-api";
import { editsOf, repairEdits } from "../hooks/dispatch.js";
import { isToolUse } from "../log/blocks.js";
import { NO_USAGE } from "../log/usage.js";
import { throwIfCancelled } from "../waiting/cancellation.js";
import { type CallFields, type ModelCaller, newCall } from "./call.js";
import { applyHooks, endWithUser, MAX_CONTINUES, requestReply } from "./request.js";

/** A call with its own messages, for compaction or a plugin: hooks see it, nothing streams, no tool runs. */
export async function sideCall(caller: ModelCaller, fields: CallFields, continues = 0): Promise<Completion> {
  const { outcome, vetted } = await requestReply(newCall(caller, fields), async (planned) => {
    const call = await applyHooks(planned);
    throwIfCancelled(caller.signal);
    return { ...call, messages: endWithUser(call.messages) };
  });
  const { content, decision, messages: edited } = vetted.values;
  if (decision === "continue" && continues < MAX_CONTINUES && !content.some(isToolUse)) {
    const messages =
      edited === fields.messages ? edited : repairEdits(caller, editsOf("messages", vetted.edits));
    return sideCall(caller, { ...fields, messages }, continues + 1);
  }
  if (outcome instanceof Error) throw outcome;
  return Object.freeze({ ...outcome, content });
}

/** Gives what a model would be sent, and calls none. */
export async function dryRun(caller: ModelCaller, fields: CallFields): Promise<Completion> {
  const { messages, route } = await applyHooks(newCall(caller, fields));
  const content = messages.flatMap((message) => message.content);
  return Object.freeze({ content, model: route.provider.model, stopReason: null, usage: NO_USAGE });
}
