import type { Message } from "@vellumai/plugin-api";
import { rememberedPart } from "../storage/records.js";
import { quotedIn } from "./block.js";

export const REMEMBER_TOOL = "memory_remember";

interface Seen {
  readonly messages: Message[];
  readonly lines: Set<string>;
}

/** By a history's first message, so that each message is read once and the entry goes when the history does. */
const histories = new WeakMap<Message, Seen>();

/** Tells whether the model can see a text already: as it was said, noted or recalled. */
export function visibleIn(messages: readonly Message[]): (text: string) => boolean {
  let sets: Set<string>[] | undefined;
  return (text) => {
    // The last message is kept apart, since hooks are about to replace it.
    sets ??= [earlierLines(messages), new Set(messages.slice(-1).flatMap(linesOfMessage))];
    const isVisible = (line: string): boolean => sets?.some((set) => set.has(line)) ?? false;
    const firstLine = /\S.*/.exec(text)?.[0].trim() ?? "";
    return isVisible(firstLine) && linesOf(text).every(isVisible);
  };
}

function earlierLines(messages: readonly Message[]): Set<string> {
  const [first] = messages;
  if (!first) return new Set();
  let seen = histories.get(first);
  if (!seen?.messages.every((message, i) => message === messages[i])) {
    seen = { messages: [], lines: new Set() };
    histories.set(first, seen);
  }
  for (let i = seen.messages.length; i < messages.length - 1; i++) {
    const message = messages[i] as Message;
    seen.messages.push(message);
    for (const line of linesOfMessage(message)) seen.lines.add(line);
  }
  return seen.lines;
}

function linesOfMessage({ content }: Message): string[] {
  return content
    .flatMap((block) => {
      if (block.type === "text") return [rememberedPart(block.text), ...quotedIn(block.text)];
      if (block.type === "tool_result") return quotedIn(block.content);
      return block.type === "tool_use" && block.name === REMEMBER_TOOL ? String(block.input.text) : [];
    })
    .flatMap(linesOf);
}

/** Lines are compared because the feed joins a turn's blocks and replies with line breaks. */
function linesOf(text: string): string[] {
  return text.match(/\S.*/g)?.map((line) => line.trim()) ?? [];
}
