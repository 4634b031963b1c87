import type { Approval, Message, RuntimeEvent, ToolCall, ToolResultEvent } from "@vellumai/plugin-api";
import type { TurnResult } from "../api/turn.js";
import { approverPart, attachmentOf, callOf, outputOf } from "./parts.js";
import type { UIMessageChunk } from "./protocol.js";
import { ReplyWriter } from "./reply-writer.js";

type Chunks = Generator<UIMessageChunk>;

/** An approval that the request behind a stream answered. */
export interface Answered {
  readonly approval: Approval;
  readonly approve: boolean;
}

/** Turns one run's events into the chunks of one assistant message. */
export class Translator {
  readonly #reply = new ReplyWriter();
  readonly #answers: readonly Answered[];
  /** The calls of this step that have no result yet. */
  readonly #unfinished = new Set<string>();
  /** The approvals that this run asked for. The client has the earlier ones. */
  readonly #requested = new Set<string>();
  #step: "none" | "streaming" | "settled" = "none";
  #isResumed: boolean;
  #sawDecline = false;

  constructor(answers: readonly Answered[] | undefined) {
    this.#answers = answers ?? [];
    this.#isResumed = answers !== undefined;
  }

  /** A subagent's results are in its own conversation, so the answer is all that its call shows. */
  *begin(): Chunks {
    for (const { approval, approve } of this.#answers) {
      if (approval.subagentId === null) continue;
      const toolCallId = callOf(approval).id;
      yield approve
        ? { type: "tool-output-available", toolCallId, output: "Approved.", providerExecuted: true }
        : { type: "tool-output-denied", toolCallId };
    }
  }

  *translate(event: RuntimeEvent): Chunks {
    switch (event.type) {
      case "text_delta":
      case "thinking_delta":
        yield* this.#enterReply();
        return yield* this.#reply.add(event.type === "text_delta" ? "text" : "reasoning", event.text);
      case "reply_discarded":
        return yield* this.#reply.discard();
      case "message":
        if (event.message.role === "assistant") yield* this.#settle(event.message);
        return;
      case "tool_call":
        return yield* this.#call(event.call);
      case "tool_result":
        return yield this.#result(event);
      case "approval_requested":
        this.#requested.add(event.approval.id);
        return;
      case "approval_resolved":
        this.#isResumed = true;
        this.#sawDecline ||= !event.approve;
        return;
      case "hook_event":
        return yield { type: "data-broadcast", data: event.detail, transient: true };
    }
  }

  /**
   * `useChat` sends answers once every call of the last step is answered or finished, and goes on sending
   * while that holds. So calls that the user cannot finish stay out of the last step.
   */
  *end({ text, approvals }: TurnResult): Chunks {
    if (this.#reply.isStreaming) yield* this.#reply.discard();
    // A repeated message follows a turn whose events are past.
    if (this.#step === "none" && !this.#isResumed && text !== "") {
      yield* this.#settle({ role: "assistant", content: [{ type: "text", text }] });
    }
    const fresh = approvals.filter(({ id }) => !this.#isResumed || this.#requested.has(id));
    for (const approval of fresh.filter(({ approver }) => approver !== null)) {
      yield* this.#call(callOf(approval));
      yield approverPart(approval);
    }

    const asked = fresh.filter(({ approver }) => approver === null);
    const isOwed = approvals.some(({ approver }) => approver === null);
    const isAfterAnswers = this.#step === "none" && this.#isResumed;
    if (asked.length > 0 ? this.#unfinished.size > 0 || isAfterAnswers : isAfterAnswers && !isOwed) {
      yield* this.#startStep();
    }
    for (const approval of asked) {
      const call = callOf(approval);
      yield* this.#call(call);
      yield { type: "tool-approval-request", toolCallId: call.id, approvalId: approval.id };
    }
    if (this.#step !== "none") yield { type: "finish-step" };
  }

  *#startStep(): Chunks {
    if (this.#step !== "none") yield { type: "finish-step" };
    this.#step = "streaming";
    this.#unfinished.clear();
    yield { type: "start-step" };
  }

  *#enterReply(): Chunks {
    if (this.#step !== "streaming") yield* this.#startStep();
  }

  *#settle({ content }: Message): Chunks {
    yield* this.#enterReply();
    yield* this.#reply.settle(content);
    yield* content.flatMap(attachmentOf);
    this.#step = "settled";
  }

  *#call({ id, name, input }: ToolCall): Chunks {
    // The client has the calls of an earlier run, perhaps in an earlier step, where a repeat would double them.
    if (this.#step === "none" && this.#isResumed && this.#requested.size === 0) return;
    this.#unfinished.add(id);
    yield { type: "tool-input-available", toolCallId: id, toolName: name, input, providerExecuted: true };
  }

  #result({ result, outcome }: ToolResultEvent): UIMessageChunk {
    const { tool_use_id: toolCallId, content, is_error } = result;
    this.#unfinished.delete(toolCallId);
    if (outcome === "not_executed" && this.#wasDeclined(toolCallId)) {
      return { type: "tool-output-denied", toolCallId };
    }
    return is_error
      ? { type: "tool-output-error", toolCallId, errorText: content, providerExecuted: true }
      : { type: "tool-output-available", toolCallId, output: outputOf(content), providerExecuted: true };
  }

  #wasDeclined(callId: string): boolean {
    const answer = this.#answers.find(({ approval }) => callOf(approval).id === callId);
    return this.#step === "none" && (answer ? !answer.approve : this.#sawDecline);
  }
}
