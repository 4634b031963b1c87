import { createHash } from "node:crypto";
import type { ContentBlock, Message, ModelRequest } from "@vellumai/plugin-api";
import { type Provider, ProviderError } from "@vellumai/runtime";

export interface StrictOptions {
  /** Tokens of input and requested output that fit. */
  window: number;
  /** Adds a thinking block to each reply, signed over all that came before it. */
  thinks?: boolean;
}

export interface StrictProvider extends Provider {
  /** Every request refused so far, whether or not the runtime recovered. */
  readonly refusals: ProviderError[];
}

const IMAGE_TOKENS = 1_600;

/**
 * Gives a provider a real one's limits: a context window, counted by a tokenizer that is not the runtime's
 * estimate, and thinking that is refused once its prefix has changed.
 */
export function strictProvider(inner: Provider, { window, thinks = false }: StrictOptions): StrictProvider {
  const refusals: ProviderError[] = [];
  return {
    name: inner.name,
    model: inner.model,
    refusals,
    async sendMessage(messages, options) {
      try {
        const { systemPrompt, tools, settings } = options;
        const inputTokens = countTokens([systemPrompt, tools, messages]);
        if (inputTokens + (settings.maxOutputTokens ?? 0) > window) {
          throw new ProviderError(`prompt is too long: ${inputTokens} tokens`, { kind: "context_overflow" });
        }
        const signature = thinks ? checkThinking({ systemPrompt, tools, settings, messages }) : "";
        const reply = await inner.sendMessage(messages, options);
        const thought: ContentBlock[] =
          thinks && settings.thinking !== false ? [{ type: "thinking", thinking: "", signature }] : [];
        return { ...reply, content: [...thought, ...reply.content], usage: { ...reply.usage, inputTokens } };
      } catch (error) {
        if (error instanceof ProviderError) refusals.push(error);
        throw error;
      }
    },
  };
}

/** 3.5 ASCII characters to a token, and 1.3 tokens to any other character. */
function countTokens(value: unknown): number {
  let images = 0;
  const json = JSON.stringify(value, (_, field) => (field?.type === "image" ? ++images : field));
  const wide = json.match(/[^\0-\x7f]/g)?.length ?? 0;
  return Math.ceil((json.length - wide) / 3.5 + wide * 1.3) + images * IMAGE_TOKENS;
}

/** Throws if thinking is out of place, and gives the signature for the next reply. */
function checkThinking({ systemPrompt, tools, messages }: ModelRequest): string {
  const sortedTools = tools.toSorted((left, right) => left.name.localeCompare(right.name));
  const prefix = createHash("sha256").update(JSON.stringify([systemPrompt, sortedTools]));
  const signature = (): string => prefix.copy().digest("base64url").slice(0, 16);
  for (const message of messages) {
    if (message.content.some((block) => block.type === "thinking" && block.signature !== signature())) {
      throw new ProviderError("thinking is bound to a different conversation", {
        kind: "invalid_request",
        isThinkingRefused: true,
      });
    }
    prefix.update(JSON.stringify(message));
  }
  if (isMidRound(messages.at(-1)) && messages.at(-2)?.content[0]?.type !== "thinking") {
    throw new ProviderError("an open tool round must keep its thinking", { kind: "invalid_request" });
  }
  return signature();
}

function isMidRound(last: Message | undefined): boolean {
  return last?.content[0]?.type === "tool_result";
}
