import type { Approval, Message, RuntimeEvent, ToolCall, ToolResultEvent } from "@vellumai/plugin-api";
import { CALL_DEFERRED_TOOL, type TurnResult } from "../public.js";
import { attachmentParts, outputChunk, parseOutput, shownCall, sortWaiting } from "./parts.js";
import { REFUSAL, type UIMessageChunk, type UIMessageChunk7 } from "./protocol.js";
import { ReplyWriter } from "./reply-writer.js";

type Chunks = Generator<UIMessageChunk7>;

/** What the client has of a message that a stream goes on with, after a request that answered some of its calls. */
export interface Continuation {
  /** To be sent before any event. */
  readonly opening: readonly UIMessageChunk[];
  readonly declinedIds: readonly string[];
  readonly callIds: readonly string[];
  /** The approvals that the client has been asked for, and the calls that it has been told to run. */
  readonly askedIds: readonly string[];
}

/** Each progress chunk replaces the one before, so it carries only this many of the latest characters. */
const PROGRESS_LENGTH = 2000;

/** Turns the events of a turn, or of its latest run, into the chunks of one assistant message. */
export class MessageWriter {
  readonly #reply: ReplyWriter;
  readonly #continuation: Continuation | undefined;
  /** The calls that the client has a part for. */
  readonly #known: Set<string>;
  /** The calls of this step that have no result yet, with their progress. */
  readonly #unfinished = new Map<string, string>();
  readonly #requested = new Map<string, Approval>();
  /** The declined calls, each with its approval's id if the client has yet to hear of that. */
  readonly #declined: Map<string, string | null>;
  #step: "none" | "streaming" | "finished" = "none";

  constructor(canReset: boolean, continuation: Continuation | undefined) {
    this.#reply = new ReplyWriter(canReset);
    this.#continuation = continuation;
    this.#known = new Set(continuation?.callIds);
    this.#declined = new Map(continuation?.declinedIds.map((id) => [id, null]));
  }

  *write(event: RuntimeEvent): Chunks {
    switch (event.type) {
      case "text_delta":
      case "thinking_delta":
        yield* this.#enterReply();
        return yield* this.#reply.add(event.type === "text_delta" ? "text" : "reasoning", event.text);
      case "tool_input_delta":
        // A part keeps its first name, and a deferred tool's is not known until its input is whole.
        if (event.name === CALL_DEFERRED_TOOL) return;
        yield* this.#enterReply();
        return yield* this.#reply.addInput(event);
      // A run that takes over from one that died begins its reply again.
      case "turn_started":
      case "reply_discarded":
        return yield* this.#reply.discard();
      case "message":
        if (event.message.role === "assistant") yield* this.#writeReply(event.message);
        return;
      case "tool_call":
        return yield* this.#call(event.call);
      case "tool_output":
        return yield* this.#progress(event.toolUseId, event.text);
      case "tool_result":
        return yield* this.#result(event);
      case "approval_requested":
        this.#requested.set(event.approval.id, event.approval);
        return;
      case "approval_resolved": {
        const approval = this.#requested.get(event.approvalId);
        if (approval?.subagentId === null && !event.approve)
          this.#declined.set(approval.call.id, approval.id);
        return;
      }
      case "hook_event":
        return yield { type: "data-broadcast", data: event.detail, transient: true };
    }
  }

  *end({ text, approvals, suspensions, refusal }: TurnResult): Chunks {
    if (this.#reply.isStreaming) yield* this.#reply.finish([]);
    // A repeated request may join a turn whose reply has already streamed, so the result's text is sent.
    if (this.#step === "none" && !this.#continuation && text !== "") {
      yield* this.#writeReply({ role: "assistant", content: [{ type: "text", text }] });
    }
    if (refusal !== undefined) {
      yield* this.#enterReply();
      yield { type: "text-start", id: "refusal" };
      yield { type: "text-delta", id: "refusal", delta: refusal };
      yield { type: "text-end", id: "refusal", ...REFUSAL };
    }
    const { asked, clientCalls, others } = sortWaiting(approvals, suspensions);
    for (const [call, part] of others) {
      if (!this.#known.has(call.id)) yield* this.#call(call);
      yield part;
    }
    yield* this.#askUser(asked, clientCalls);
    if (this.#step !== "none") yield { type: "finish-step" };
  }

  /**
   * `useChat` sends answers once every call of the last step is answered or finished, and goes on sending
   * while that holds. So calls that the user cannot finish, and answers that were sent, stay out of it.
   */
  *#askUser(approvals: readonly Approval[], clientCalls: readonly ToolCall[]): Chunks {
    const isNew = ({ id }: { id: string }): boolean => !this.#continuation?.askedIds.includes(id);
    const asked = approvals.filter(isNew);
    const usersIds = new Set([...asked.map(shownCall), ...clientCalls].map(({ id }) => id));
    const isAfterAnswers = this.#step === "none" && this.#continuation !== undefined;
    const hasOtherCalls = [...this.#unfinished.keys()].some((id) => !usersIds.has(id));
    const isAllAnswered = approvals.length + clientCalls.length === 0;
    const needsStep = asked.length > 0 ? hasOtherCalls || isAfterAnswers : isAfterAnswers && isAllAnswered;
    if (needsStep) yield* this.#startStep();

    for (const approval of asked) {
      const call = shownCall(approval);
      // A part cannot move to the new step, so the question gets one of its own.
      const id = needsStep && this.#known.has(call.id) ? approval.id : call.id;
      yield* this.#call({ ...call, id });
      yield { type: "tool-approval-request", toolCallId: id, approvalId: approval.id };
    }
    for (const { id, name, input } of clientCalls.filter(isNew)) {
      yield { type: "tool-input-available", toolCallId: id, toolName: name, input, providerExecuted: false };
    }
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

  *#writeReply({ content }: Message): Chunks {
    yield* this.#enterReply();
    const streamed = yield* this.#reply.finish(content);
    for (const block of content) {
      if (block.type === "tool_use" && streamed.has(block.id)) yield* this.#call(block);
    }
    yield* content.flatMap(attachmentParts);
    this.#step = "finished";
  }

  *#call({ id, name, input }: Pick<ToolCall, "id" | "name" | "input">): Chunks {
    this.#unfinished.set(id, "");
    // The client may have an earlier run's call in an earlier step, where a repeat would double it.
    if (this.#step === "none" && this.#known.has(id)) return;
    this.#known.add(id);
    yield { type: "tool-input-available", toolCallId: id, toolName: name, input, providerExecuted: true };
  }

  *#progress(toolCallId: string, text: string): Chunks {
    if (!this.#known.has(toolCallId)) return;
    const output = `${this.#unfinished.get(toolCallId) ?? ""}${text}`.slice(-PROGRESS_LENGTH).toWellFormed();
    this.#unfinished.set(toolCallId, output);
    yield { type: "tool-output-available", toolCallId, output, preliminary: true, providerExecuted: true };
  }

  *#result({ name, result, outcome }: ToolResultEvent): Chunks {
    const { tool_use_id: toolCallId, content, is_error } = result;
    // A result for a part that the client lacks would end its stream with an error.
    if (!this.#known.has(toolCallId)) yield* this.#call({ id: toolCallId, name, input: {} });
    this.#unfinished.delete(toolCallId);
    const approvalId = outcome === "not_executed" ? this.#declined.get(toolCallId) : undefined;
    if (approvalId) yield { type: "tool-approval-request", toolCallId, approvalId };
    if (approvalId !== undefined) yield { type: "tool-output-denied", toolCallId };
    else if (is_error)
      yield { type: "tool-output-error", toolCallId, errorText: content, providerExecuted: true };
    else yield outputChunk(toolCallId, parseOutput(content));
  }
}
