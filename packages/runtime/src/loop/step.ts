import type { Completion, ContentBlock, Message } from "@vellumai/plugin-api";
import { recoverFromOverflow } from "../compaction/recovery.js";
import { AgentError, kindOf, toRunError } from "../errors/errors.js";
import { isBlank, textBlock, textOf } from "../history/blocks.js";
import { createMessage } from "../history/message.js";
import { isCutOff, isPaused } from "../history/turn.js";
import { adoptEdits } from "../hooks/adopt.js";
import type { Settled } from "../hooks/dispatch.js";
import { type CallPlan, type Exchange, exchange, vet } from "../model/call.js";
import { watchPrefix } from "../model/prefix.js";
import { keptBlocks } from "../model/reply.js";
import { endWithUser } from "../model/side-call.js";
import { ReplyStream } from "../model/stream.js";
import { thinkingRemover } from "../model/thinking.js";
import { Cancelled } from "../waiting/cancellation.js";
import type { Phase } from "./loop.js";
import type { Run } from "./run.js";

type Vetted = Settled<"post-model-call"> | undefined;

/** One main model call, from `pre-model-call` to the stored reply. */
export async function callModel(run: Run): Promise<Phase> {
  beginStep(run);
  const stream = new ReplyStream(run.ids, run.emit);
  const plan = planFor(run, stream);
  let exchanged: Exchange;
  let vetted: Vetted;
  try {
    exchanged = await exchange(run, plan);
    if (!(exchanged.outcome instanceof Error)) run.exitIfCancelled = "aborted_post_response";
    if (run.pipeline.has("post-model-call")) vetted = await vet(run, plan, exchanged);
  } catch (thrown) {
    const isKept =
      thrown instanceof Cancelled && !isBlank(stream.text) && !run.pipeline.isGuarded("post-model-call");
    if (isKept) say(run, [textBlock(stream.text)]);
    else stream.discard();
    throw thrown;
  }

  const { outcome } = exchanged;
  if (outcome instanceof Error) return afterRejection(run, outcome, vetted);
  run.recoverySteps = 0;
  const content = keptBlocks(vetted?.values.content ?? outcome.content, outcome.stopReason, run.history);
  const phase = afterReply(run, outcome, content, stream, vetted);
  if (run.pipeline.has("post-event")) {
    await run.postEvent({
      type: "model_completed",
      completion: Object.freeze({ ...outcome, content: Object.freeze(content) }),
    });
  } else if (phase === "model") {
    await run.journal.flush();
  }
  return phase;
}

function beginStep(run: Run): void {
  run.exitIfCancelled = "aborted_pre_call";
  run.cancellation.throwIfCancelled();
  const { maxSteps = run.engine.limits.maxSteps } = run.options;
  if (run.steps++ >= maxSteps) {
    throw new AgentError(
      "step_limit_reached",
      `The run made ${maxSteps} model calls (maxSteps). Send a message to go on.`,
    );
  }
  closeWithUser(run);
}

function closeWithUser({ history, turn, journal, ids }: Run): void {
  if (history.last?.role === "user" || isPaused(turn.stopReason)) return;
  journal.edit(ids, endWithUser(history.messages), null, null);
}

function planFor(run: Run, stream: ReplyStream): CallPlan {
  const { callSite, modelProfile, settings } = run.options;
  const plan: CallPlan = {
    callSite,
    systemPrompt: run.systemPrompt,
    modelProfile,
    settings,
    catalog: run.catalog,
    stream,
    messages: () => run.history.messages,
    seal(draft) {
      run.exitIfCancelled = "aborted_via_error";
      const isEdited = draft.messages !== run.history.messages;
      return watchPrefix(run, plan, isEdited ? { ...draft, messages: endWithUser(draft.messages) } : draft);
    },
  };
  return plan;
}

function afterReply(
  run: Run,
  { stopReason }: Completion,
  content: ContentBlock[],
  stream: ReplyStream,
  vetted: Vetted,
): Phase {
  const callsTools = content.some(({ type }) => type === "tool_use");
  const continues = vetted?.values.decision === "continue" && !callsTools && run.mayContinue();
  if (content.length === 0 || (continues && !isCutOff(stopReason))) {
    stream.discard();
  } else {
    // A deferred reply, or one from a provider that does not stream.
    if (stream.text === "") stream.show("text_delta", textOf(content));
    say(run, content);
  }
  if (continues) adoptHistory(run, vetted);
  if (callsTools) return "tools";
  return continues || (isPaused(stopReason) && content.length > 0) ? "model" : "answer";
}

async function afterRejection(run: Run, error: AgentError, vetted: Vetted): Promise<Phase> {
  if (run.pipeline.has("post-event")) await run.postEvent({ type: "model_failed", error: toRunError(error) });
  run.exitIfCancelled = "aborted_pre_call";
  if (vetted?.values.decision === "continue" && run.mayContinue()) {
    adoptHistory(run, vetted);
    return "model";
  }
  const isCured =
    kindOf(error) === "context_overflow" ? await recoverFromOverflow(run) : dropRefusedThinking(run, error);
  if (!isCured) throw error;
  return "model";
}

/** The hooks' list has no reply in it unless they put it there, so neither does the history after this. */
function adoptHistory(run: Run, { values, edits }: NonNullable<Vetted>): void {
  if (edits.some(({ field }) => field === "messages")) adoptEdits(run, "post-model-call", "messages", edits);
  else run.journal.edit(run.ids, values.messages as readonly Message[], null, null);
  // In the same commit, so that a resumed turn does not take the hooks' last message for the answer.
  closeWithUser(run);
}

/** Imported thinking may be bound to a prefix that we never saw. Resending it would fail for ever. */
function dropRefusedThinking(run: Run, error: AgentError): boolean {
  const isRefused =
    kindOf(error) === "invalid_request" && /bound to a different|signature/i.test(error.message);
  const remove = isRefused && thinkingRemover(run.history.messages, 0);
  if (remove) run.journal.edit(run.ids, remove(run.history.messages), null, null);
  return Boolean(remove);
}

function say(run: Run, content: readonly ContentBlock[]): void {
  const id = `${run.ids.runId}:${run.steps}`;
  run.log({ type: "message", id, message: createMessage("assistant", content), isHidden: false });
}
