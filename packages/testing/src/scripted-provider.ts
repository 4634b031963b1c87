import type { ContentBlock, ModelRequest, ToolUseContent, Usage } from "@vellumai/plugin-api";
import { type Provider, ProviderError, type ProviderOptions, type ProviderReply } from "@vellumai/runtime";
import { sendInPieces } from "./pieces.js";
import { requestProblems } from "./request-rules.js";

/** Text, blocks, a whole reply, or an error to throw. */
export type ScriptedReply = string | ContentBlock | ContentBlock[] | Partial<ProviderReply> | Error;

/** Works out a reply from the request. It may wait, and may stream through `options.onEvent`. */
export type ScriptedResponder = (
  request: ModelRequest,
  options: ProviderOptions,
) => ScriptedReply | Promise<ScriptedReply>;

export interface ScriptedProvider extends Provider {
  /** Every request so far, oldest first. */
  readonly requests: ModelRequest[];
}

/**
 * A provider that plays a script: a list with one step for each call, or one function for all of them.
 * It streams text word by word, or in smaller pieces to a harness's `model-text` hooks, and refuses any request
 * that a real vendor would refuse.
 */
export function scriptedProvider(
  script: readonly (ScriptedReply | ScriptedResponder)[] | ScriptedResponder,
  { model = "scripted" }: { model?: string } = {},
): ScriptedProvider {
  const requests: ModelRequest[] = [];
  return {
    name: "scripted",
    model,
    requests,
    async sendMessage(messages, options) {
      const { systemPrompt, tools, settings } = options;
      const request = { systemPrompt, messages, tools, settings };
      const count = requests.push(request);
      const problems = requestProblems(messages, tools);
      if (problems.length > 0) throw refusal(`Invalid request: ${problems.join("; ")}`);

      const step = typeof script === "function" ? script : script[count - 1];
      if (step === undefined) throw refusal(`The script has no step ${count}.`);
      const scripted = typeof step === "function" ? await step(request, options) : step;
      if (scripted instanceof Error) throw scripted;

      const reply = complete(scripted, model, request);
      for (const block of reply.content) {
        const paced = streamBlock(block, options);
        if (paced) await paced;
      }
      return reply;
    },
  };
}

/** A `tool_use` block. Without an `id`, the runtime gives it one. */
export function toolCall(name: string, input: Record<string, unknown> = {}, id = ""): ToolUseContent {
  return { type: "tool_use", id, name, input };
}

function refusal(message: string): ProviderError {
  return new ProviderError(message, { kind: "invalid_request" });
}

function complete(
  scripted: Exclude<ScriptedReply, Error>,
  model: string,
  request: ModelRequest,
): ProviderReply {
  const given = toPartialReply(scripted);
  const content = given.content ?? [];
  const stopReason = content.some((block) => block.type === "tool_use") ? "tool_use" : "end_turn";
  const usage: Usage = { inputTokens: tokensIn(request), outputTokens: tokensIn(content) };
  return { model, stopReason, usage, ...given, content };
}

function toPartialReply(scripted: Exclude<ScriptedReply, Error>): Partial<ProviderReply> {
  if (typeof scripted === "string") return { content: [{ type: "text", text: scripted }] };
  if (Array.isArray(scripted)) return { content: scripted };
  return "type" in scripted ? { content: [scripted] } : scripted;
}

function tokensIn(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / 4);
}

/** Gives a promise only if it has to wait for hooks. */
function streamBlock(block: ContentBlock, { onEvent }: ProviderOptions): Promise<void> | undefined {
  if (block.type === "thinking") onEvent({ type: "thinking_delta", text: block.thinking });
  if (block.type !== "text") return;
  const send = (text: string): void => onEvent({ type: "text_delta", text });
  const paced = sendInPieces(block.text, send);
  if (!paced) for (const word of block.text.split(/(?<= )/)) send(word);
  return paced;
}
