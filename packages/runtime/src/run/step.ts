import type { Completion, ContentBlock } from "@vellumai/plugin-api";
import { AgentError, kindOf, type ProviderError, toRunError } from "../errors/errors.js";
import { adoptEdits } from "../hooks/adopt.js";
import type { Settled } from "../hooks/dispatch.js";
import { isBlank, textBlock, textOf } from "../log/blocks.js";
import { createMessage } from "../log/message.js";
import { isCutOff, isDeclined, isPaused } from "../log/turn.js";
import type { ModelCall } from "../model/call.js";
import { settleHeldText } from "../model/held-text.js";
import { watchPrefix } from "../model/prefix.js";
import { callsTools, keptBlocks } from "../model/reply.js";
import { type CallObserver, endWithUser, MAX_CONTINUES, requestReply } from "../model/request.js";
import { ReplyStream } from "../model/stream.js";
import { thinkingRemover } from "../model/thinking.js";
import { Cancelled } from "../waiting/cancellation.js";
import { recoverFromOverflow } from "./compaction/recovery.js";
import { retrieve } from "./retrieve.js";
import type { Run } from "./run.js";
import { notePromptEdits } from "./sent-text.js";

/** What the loop does next. */
export type Next = "model" | "tools" | "answer";

type Vetted = Settled<"post-model-call">;

/** What the loop counts from one step to the next. */
export interface Counts {
  steps: number;
  /** How often hooks have asked for another reply. */
  continues: number;
  /** The way of compacting to try next, if the request is refused as too large. */
  overflowStep: number;
  /** How many typed answers have been refused. */
  refusedAnswers: number;
}

/** One main model call, from `pre-model-call` to the logged reply. */
export async function callModel(run: Run, counts: Counts): Promise<Next> {
  run.limits.countStep();
  counts.steps++;
  closeWithUser(run);

  const stream = new ReplyStream(run);
  let outcome: Completion | AgentError;
  let vetted: Vetted;
  try {
    ({ outcome, vetted } = await requestReply(run, mainCall(run, stream), observerOf(run)));
  } catch (thrown) {
    const isKept =
      thrown instanceof Cancelled && !isBlank(stream.text) && !run.pipeline.isGuarded("post-model-call");
    if (isKept) logReply(run, counts, [textBlock(stream.text)]);
    else stream.discard();
    throw thrown;
  }

  if (outcome instanceof Error) return afterRejection(run, counts, outcome, vetted);
  counts.overflowStep = 0;
  const continues = !callsTools(outcome, vetted.values.content) && asksAgain(counts, vetted);
  const settled = await settleHeldText(run, stream, vetted, continues);
  const content = keptBlocks({ ...outcome, content: settled }, run.history, stream.callIds);
  const completion = Object.freeze({ ...outcome, content: Object.freeze(content) });
  if (content.length === 0 || (continues && !isCutOff(outcome.stopReason))) {
    stream.discard();
  } else {
    // A deferred reply, a plugin's, or one from a provider that does not stream.
    if (stream.text === "") stream.show({ type: "text_delta", text: textOf(content) });
    logReply(run, counts, content);
  }
  if (continues) adoptHistory(run, vetted);
  if (run.pipeline.has("post-event")) await run.postEvent({ type: "model_completed", completion });
  if (isDeclined(outcome.stopReason) && !continues) {
    throw new AgentError("refused", outcome.refusal || "The model declined to answer.");
  }
  if (content.some(({ type }) => type === "tool_use")) return "tools";
  return continues || (isPaused(outcome.stopReason) && content.length > 0) ? "model" : "answer";
}

function closeWithUser({ history, turn, journal, ids }: Run): void {
  if (history.last?.role === "user" || isPaused(turn.stopReason)) return;
  journal.edit(ids, endWithUser(history.messages), null, null);
}

function mainCall(run: Run, stream: ReplyStream): ModelCall {
  const { callSite, modelProfile, settings, outputSchema } = run.options;
  return {
    callSite,
    systemPrompt: run.systemPrompt,
    modelProfile,
    settings,
    catalog: run.catalog,
    outputSchema: outputSchema ?? undefined,
    stream,
    messages: run.history.messages,
  };
}

function observerOf(run: Run): CallObserver {
  const { catalog } = run;
  return {
    retrieve: (call, model, isFailover) => retrieve(run, call, model, isFailover),
    beforeSend(call) {
      if (!call.reply) run.limits.throwIfSpent(run);
      run.sendRequest(call.catalog);
      const isEdited = call.messages !== run.history.messages;
      if (isEdited) notePromptEdits(run, call.messages);
      return watchPrefix(run, catalog, isEdited ? { ...call, messages: endWithUser(call.messages) } : call);
    },
    history: () => run.history.messages,
  };
}

async function afterRejection(run: Run, counts: Counts, error: AgentError, vetted: Vetted): Promise<Next> {
  if (run.pipeline.has("post-event")) await run.postEvent({ type: "model_failed", error: toRunError(error) });
  run.prepareRequest();
  if (asksAgain(counts, vetted)) {
    adoptHistory(run, vetted);
  } else if (kindOf(error) === "context_overflow") {
    const steps = await recoverFromOverflow(run, counts.overflowStep);
    if (steps === null) throw error;
    counts.overflowStep = steps;
  } else if (!dropRefusedThinking(run, error)) {
    throw error;
  }
  return "model";
}

function asksAgain(counts: Counts, { values }: Vetted): boolean {
  return values.decision === "continue" && counts.continues++ < MAX_CONTINUES;
}

/** Makes the hooks' `messages` the model history. It lacks the last reply unless a hook added that. */
function adoptHistory(run: Run, { values, edits }: Vetted): void {
  if (edits.some(({ field }) => field === "messages")) adoptEdits(run, "post-model-call", "messages", edits);
  else run.journal.edit(run.ids, values.messages, null, null);
  // In the same commit, so that a resumed turn does not take the hooks' last message for the answer.
  closeWithUser(run);
}

/** Imported thinking may be bound to a prefix that we never saw. Resending it would fail for ever. */
function dropRefusedThinking(run: Run, { isThinkingRefused }: Partial<ProviderError>): boolean {
  const remove = isThinkingRefused && thinkingRemover(run.history.messages, 0);
  if (remove) run.journal.edit(run.ids, remove(run.history.messages), null, null);
  return Boolean(remove);
}

function logReply(run: Run, { steps }: Counts, content: readonly ContentBlock[]): void {
  const id = `${run.ids.runId}:${steps}`;
  run.log({ type: "message", id, message: createMessage("assistant", content), isHidden: false });
}
