import type { ContentBlock } from "@vellumai/plugin-api";
import { AgentError, kindOf, type ProviderError, toRunError } from "../errors/errors.js";
import type { Settled } from "../hooks/dispatch.js";
import { isBlank, isToolUse, textBlock, textOf } from "../log/blocks.js";
import { createMessage } from "../log/message.js";
import { isCutOff, isDeclined, isPaused } from "../log/turn.js";
import { type ModelCall, newCall } from "../model/call.js";
import { settleHeldText, withCarriedText } from "../model/held-text.js";
import { callsTools, keptBlocks } from "../model/reply.js";
import { applyHooks, endWithUser, MAX_CONTINUES, requestReply } from "../model/request.js";
import { thinkingRemover } from "../model/thinking.js";
import { Cancelled, throwIfCancelled } from "../waiting/cancellation.js";
import { recoverFromOverflow } from "./compaction/recovery.js";
import { watchPrefix } from "./prefix.js";
import { notePromptEdits, retrieve } from "./prompt.js";
import type { Run } from "./run.js";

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
  const { stream } = run;
  run.limits.countStep();
  counts.steps++;
  closeWithUser(run);
  stream.beginReply();

  const replying = requestReply(mainCall(run), (call) => prepare(run, call));
  const { outcome, vetted } = await replying.catch((thrown) => {
    const isKept =
      thrown instanceof Cancelled && !isBlank(stream.text) && !run.pipeline.isGuarded("post-model-call");
    if (isKept) logReply(run, counts, [textBlock(stream.text)]);
    else stream.discard();
    throw thrown;
  });

  if (outcome instanceof Error) return afterRejection(run, counts, outcome, vetted);
  counts.overflowStep = 0;
  const continues = !callsTools(outcome, vetted.values.content) && asksAgain(counts, vetted);
  const settled = await settleHeldText(run, stream, vetted, continues);
  const content = keptBlocks({ ...outcome, content: settled }, stream);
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
  if (content.some(isToolUse)) return "tools";
  return continues || (isPaused(outcome.stopReason) && content.length > 0) ? "model" : "answer";
}

function mainCall(run: Run): ModelCall {
  const { catalog, stream } = run;
  const { callSite, modelProfile, settings, outputSchema } = run.options;
  return newCall(run, {
    callSite,
    modelProfile,
    systemPrompt: run.system.text,
    messages: run.history.messages,
    catalog,
    settings,
    outputSchema,
    stream,
  });
}

/** Runs `pre-model-call` and `retrieve`, and logs the request that comes of them. */
async function prepare(run: Run, planned: ModelCall): Promise<ModelCall> {
  const { history } = run;
  let call = await applyHooks(planned);
  if (!call.reply && run.pipeline.has("retrieve") && (await retrieve(run, call)))
    call = await applyHooks({ ...planned, history: history.messages });
  throwIfCancelled(run.signal);
  if (!call.reply) run.limits.throwIfSpent(run);
  run.sendRequest(call.catalog);
  const drafted = withCarriedText(call);
  if (drafted !== history.messages) {
    notePromptEdits(run, drafted);
    call = { ...call, messages: endWithUser(drafted) };
  }
  const messages = watchPrefix(run, planned.catalog, call);
  const isPlain = messages === call.messages && call.history === history.messages;
  return isPlain ? call : { ...call, messages, history: history.messages };
}

function closeWithUser(run: Run): void {
  if (run.history.last?.role !== "user" && !isPaused(run.turn.stopReason))
    run.edit(endWithUser(run.history.messages));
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
  if (edits.some(({ field }) => field === "messages")) run.adopt("post-model-call", "messages", edits);
  else run.edit(values.messages);
  // In the same commit, so that a resumed turn does not take the hooks' last message for the answer.
  closeWithUser(run);
}

/** Imported thinking may be bound to a prefix that we never saw. Resending it would fail for ever. */
function dropRefusedThinking(run: Run, { isThinkingRefused }: Partial<ProviderError>): boolean {
  const remove = isThinkingRefused && thinkingRemover(run.history.messages, 0);
  if (remove) run.edit(remove(run.history.messages));
  return Boolean(remove);
}

function logReply(run: Run, { steps }: Counts, content: readonly ContentBlock[]): void {
  const id = `${run.ids.runId}:${steps}`;
  run.log({ type: "message", id, message: createMessage("assistant", content), isHidden: false });
}
