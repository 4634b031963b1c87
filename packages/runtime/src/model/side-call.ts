import type { Completion, Message } from "@vellumai/plugin-api";
import { goOnMessage } from "../history/repair.js";
import { editsOf, repairEdits } from "../hooks/adopt.js";
import { type Caller, type CallPlan, exchange, vet } from "./call.js";

export type SideCall = Omit<CallPlan, "stream" | "messages" | "seal"> & {
  readonly messages: readonly Message[];
};

/** A caller that knows whether hooks may still ask again. */
export interface SideCaller extends Caller {
  /** Uses up one `continue`, if any is left. */
  readonly mayContinue: () => boolean;
}

/** A call with its own messages, for compaction or a plugin: hooks see it, nothing streams, no tool runs. */
export async function sideCall(caller: SideCaller, call: SideCall): Promise<Completion> {
  let { messages } = call;
  const plan: CallPlan = {
    ...call,
    stream: null,
    messages: () => messages,
    seal: (draft) => endWithUser(draft.messages),
  };
  for (;;) {
    const exchanged = await exchange(caller, plan);
    const { values, edits } = await vet(caller, plan, exchanged);
    const callsTools = values.content.some(({ type }) => type === "tool_use");
    if (values.decision === "continue" && !callsTools && caller.mayContinue()) {
      if (values.messages !== messages) messages = repairEdits(caller, editsOf("messages", edits));
    } else if (exchanged.outcome instanceof Error) {
      throw exchanged.outcome;
    } else {
      return Object.freeze({ ...exchanged.outcome, content: values.content });
    }
  }
}

export function endWithUser(messages: readonly Message[]): readonly Message[] {
  return messages.at(-1)?.role === "user" ? messages : Object.freeze([...messages, goOnMessage()]);
}
