import { hash } from "node:crypto";
import type { ContentBlock, Message, ModelSettings, ToolSpec } from "@vellumai/plugin-api";
import type { ProviderOptions } from "@vellumai/runtime";

/** The arguments of `sendMessage`. Each function here gives back the same object if nothing changes. */
export interface Request extends ProviderOptions {
  readonly messages: readonly Message[];
}

export type Restate = (request: Request) => Request;

export function withMessages(request: Request, messages: Message[]): Request {
  return isSameList(messages, request.messages) ? request : { ...request, messages: Object.freeze(messages) };
}

export function withTools(request: Request, tools: readonly ToolSpec[]): Request {
  return isSameList(tools, request.tools) ? request : { ...request, tools: Object.freeze(tools) };
}

export function withoutSetting(request: Request, name: keyof ModelSettings): Request {
  const { [name]: value, ...settings } = request.settings;
  return value === undefined ? request : { ...request, settings };
}

/** Messages and tools are frozen, and providers cache their work on each, so a restatement is made once. */
export function once<Input extends object, Output>(make: (input: Input) => Output): (input: Input) => Output {
  const made = new WeakMap<Input, Output>();
  return (input) => {
    if (!Object.isFrozen(input)) return make(input);
    if (!made.has(input)) made.set(input, make(input));
    return made.get(input) as Output;
  };
}

export function eachMessage(restate: (message: Message) => Message[]): Restate {
  const restated = once(restate);
  return (request) => withMessages(request, request.messages.flatMap(restated));
}

export function eachTool(restate: (tool: ToolSpec) => ToolSpec): Restate {
  const restated = once((tools: readonly ToolSpec[]) => tools.map(restate));
  return (request) => withTools(request, restated(request.tools));
}

export function createMessage(role: Message["role"], content: ContentBlock[]): Message {
  return Object.freeze({ role, content });
}

/** The message itself if these are its blocks, nothing if there are none, and otherwise a new one. */
export function withBlocks(original: Message, blocks: ContentBlock[]): Message[] {
  if (blocks.length === 0) return [];
  return [isSameList(blocks, original.content) ? original : createMessage(original.role, blocks)];
}

/** Maps a message's blocks and those inside its results. Null drops a block. */
export function mapDeep(original: Message, map: (block: ContentBlock) => ContentBlock | null): Message[] {
  function visit(block: ContentBlock): ContentBlock | [] {
    if (block.type !== "tool_result" || !block.contentBlocks) return map(block) ?? [];
    const contentBlocks = block.contentBlocks.flatMap(visit);
    return map(isSameList(contentBlocks, block.contentBlocks) ? block : { ...block, contentBlocks }) ?? [];
  }
  return withBlocks(original, original.content.flatMap(visit));
}

export function digest(value: unknown): string {
  return hash("sha256", JSON.stringify(value) ?? "");
}

function isSameList<Item>(left: readonly Item[], right: readonly Item[]): boolean {
  return left.length === right.length && left.every((item, index) => item === right[index]);
}
