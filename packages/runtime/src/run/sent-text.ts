import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { textOf } from "../log/blocks.js";
import { inheritMarks } from "../log/lineage.js";
import type { MarkOf } from "../log/marks.js";
import { commonEnds } from "../log/seal.js";
import type { Run } from "./run.js";

/** The turn's message as the model got it, so that what reads the feed can keep back what hooks did. */
export function sentText({ turn, history }: Run): string {
  if (!turn.wasSent && turn.model === null) return "";
  return turn.sentText ?? requestText(history.messages, history.markOf);
}

/** Logs what `pre-model-call` made of the turn's message, since its edits do not join the model history. */
export function notePromptEdits(run: Run, sent: readonly Message[]): void {
  const { messages, markOf } = run.history;
  if (run.turn.wasSent) return;
  const text = requestTextIn(run, sent);
  if (text !== requestText(messages, markOf)) run.log({ type: "prompt_sent", text });
}

/** The turn's message in a list that hooks made from the model history. */
export function requestTextIn({ history: { messages, markOf } }: Run, sent: readonly Message[]): string {
  const { head } = commonEnds(sent, messages);
  const inherited = inheritMarks(messages.slice(head), sent.slice(head), markOf);
  return requestText(sent, (block) => markOf(block) ?? inherited(block));
}

function requestText(messages: readonly Message[], markOf: MarkOf): string {
  const isRequest = (block: ContentBlock): boolean => markOf(block) === "request";
  return textOf(
    messages.findLast(({ content }) => content.some(isRequest))?.content.filter(isRequest) ?? [],
    "\n",
  );
}
