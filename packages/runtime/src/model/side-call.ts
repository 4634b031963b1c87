import type { Completion, Message } from "@vellumai/plugin-api";
import { editsOf, repairEdits } from "../hooks/adopt.js";
import { goOnMessage } from "../log/repair.js";
import { exchange, MAX_CONTINUES, vet } from "./call.js";
import type { ModelCall, ModelCaller } from "./caller.js";

export type SideCall = Omit<ModelCall, "stream" | "messages" | "seal"> & {
  readonly messages: readonly Message[];
};

/** A call with its own messages, for compaction or a plugin: hooks see it, nothing streams, no tool runs. */
export async function sideCall(caller: ModelCaller, side: SideCall): Promise<Completion> {
  let { messages } = side;
  const call: ModelCall = {
    ...side,
    stream: null,
    messages: () => messages,
    seal: (draft) => endWithUser(draft.messages),
  };
  for (let continues = 0; ; continues++) {
    const exchanged = await exchange(caller, call);
    const { values, edits } = await vet(caller, call, exchanged);
    const callsTools = values.content.some(({ type }) => type === "tool_use");
    if (values.decision === "continue" && !callsTools && continues < MAX_CONTINUES) {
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
