import type { Completion } from "@vellumai/plugin-api";
import { editsOf, repairEdits } from "../hooks/adopt.js";
import { NO_USAGE } from "../log/usage.js";
import type { ModelCall, ModelCaller } from "./call.js";
import { applyHooks, MAX_CONTINUES, requestReply } from "./request.js";

/** A call with its own messages, for compaction or a plugin: hooks see it, nothing streams, no tool runs. */
export async function sideCall(caller: ModelCaller, call: ModelCall): Promise<Completion> {
  let { messages } = call;
  for (let continues = 0; ; continues++) {
    const { outcome, vetted } = await requestReply(caller, { ...call, messages });
    const { values, edits } = vetted;
    const callsTools = values.content.some(({ type }) => type === "tool_use");
    if (values.decision === "continue" && !callsTools && continues < MAX_CONTINUES) {
      if (values.messages !== messages) messages = repairEdits(caller, editsOf("messages", edits));
    } else if (outcome instanceof Error) {
      throw outcome;
    } else {
      return Object.freeze({ ...outcome, content: values.content });
    }
  }
}

/** Gives what a model would be sent, and calls none. */
export async function dryRun(caller: ModelCaller, call: ModelCall): Promise<Completion> {
  const planned = caller.engine.profiles.resolve(call.modelProfile);
  const [{ messages }, { provider }] = await applyHooks(caller, call, planned, []);
  const content = messages.flatMap((message) => message.content);
  return Object.freeze({ content, model: provider.model, stopReason: null, usage: NO_USAGE });
}
