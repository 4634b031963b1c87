import type { ContentBlock, Message, ModelRequest, ModelSettings, ToolSpec } from "@vellumai/plugin-api";
import { isSameList, withBlocks } from "../../log/message.js";
import type { Transmission } from "../caller.js";

/** A request that may be restated. Each function here gives back the same object if nothing changes. */
export type Restate = (transmission: Transmission) => Transmission;

export function withRequest(transmission: Transmission, change: Partial<ModelRequest>): Transmission {
  return { ...transmission, request: { ...transmission.request, ...change } };
}

export function withMessages(transmission: Transmission, messages: Message[]): Transmission {
  if (isSameList(messages, transmission.request.messages)) return transmission;
  return withRequest(transmission, { messages: Object.freeze(messages) });
}

export function withoutSetting(transmission: Transmission, name: keyof ModelSettings): Transmission {
  const { [name]: value, ...settings } = transmission.request.settings;
  return value === undefined
    ? transmission
    : withRequest(transmission, { settings: Object.freeze(settings) });
}

/** Messages and tools are frozen, and providers cache their work on each, so a restatement is made once. */
export function once<Input extends object, Output>(make: (input: Input) => Output): (input: Input) => Output {
  const made = new WeakMap<Input, Output>();
  return (input) => {
    if (!made.has(input)) made.set(input, make(input));
    return made.get(input) as Output;
  };
}

export function eachMessage(restate: (message: Message) => Message[]): Restate {
  const restated = once(restate);
  return (transmission) => withMessages(transmission, transmission.request.messages.flatMap(restated));
}

export function eachTool(restate: (tool: ToolSpec) => ToolSpec): Restate {
  const restated = once((tools: readonly ToolSpec[]) => {
    const list = tools.map(restate);
    return isSameList(list, tools) ? tools : Object.freeze(list);
  });
  return (transmission) => {
    const tools = restated(transmission.request.tools);
    return tools === transmission.request.tools ? transmission : withRequest(transmission, { tools });
  };
}

/** Maps a message's blocks and those inside its results. Null drops a block. */
export function mapDeep(message: Message, map: (block: ContentBlock) => ContentBlock | null): Message[] {
  function visit(block: ContentBlock): ContentBlock | [] {
    if (block.type !== "tool_result" || !block.contentBlocks) return map(block) ?? [];
    const contentBlocks = block.contentBlocks.flatMap(visit);
    return (
      map(
        isSameList(contentBlocks, block.contentBlocks) ? block : Object.freeze({ ...block, contentBlocks }),
      ) ?? []
    );
  }
  return withBlocks(message, message.content.flatMap(visit));
}
