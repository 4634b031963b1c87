import type { Message } from "@vellumai/plugin-api";
import { rememberedPart } from "../storage/records.js";
import type { Memory } from "../types.js";
import { quotedIn } from "./block.js";

export const REMEMBER_TOOL = "memory_remember";

/** What is known of all but the last message of a history. It only grows. */
interface Earlier {
  readonly messages: Message[];
  readonly lines: Set<string>;
  /** The ids of memories that these messages are known to hold. */
  readonly held: Set<string>;
}

/** By a history's first message, so that each message is read once and the entry goes when the history does. */
const histories = new WeakMap<Message, Earlier>();

/** What the model can see already: as it was said, noted or recalled. The history is read on first need. */
export class Context {
  readonly #messages: readonly Message[];
  #earlier: Earlier | undefined;
  /** Kept apart, since hooks are about to replace that message. */
  #lastLines: Set<string> | undefined;

  constructor(messages: readonly Message[]) {
    this.#messages = messages;
  }

  has(text: string): boolean {
    this.#earlier ??= readEarlier(this.#messages);
    this.#lastLines ??= new Set(linesOfMessage(this.#messages.at(-1)));
    return holds(this.#earlier.lines, text) || holds(this.#lastLines, text);
  }

  /** The same test. It remembers, since a long conversation keeps matching its own turns. */
  readonly isSeen = (memory: Memory): boolean => {
    if (this.#earlier?.held.has(memory.id)) return true;
    if (!this.has(memory.text)) return false;
    if (this.#earlier && holds(this.#earlier.lines, memory.text)) this.#earlier.held.add(memory.id);
    return true;
  };
}

function holds(lines: ReadonlySet<string>, text: string): boolean {
  const firstLine = text.includes("\n") ? (/\S[^\n]*/.exec(text)?.[0].trim() ?? "") : text.trim();
  return lines.has(firstLine) && linesOf(text).every((line) => lines.has(line));
}

function readEarlier(messages: readonly Message[]): Earlier {
  const [first] = messages;
  let earlier = first && histories.get(first);
  if (!earlier || !startsWith(messages, earlier.messages)) {
    earlier = { messages: [], lines: new Set(), held: new Set() };
    if (first) histories.set(first, earlier);
  }
  for (let i = earlier.messages.length; i < messages.length - 1; i++) {
    const message = messages[i] as Message;
    earlier.messages.push(message);
    for (const line of linesOfMessage(message)) earlier.lines.add(line);
  }
  return earlier;
}

function startsWith(messages: readonly Message[], start: readonly Message[]): boolean {
  // A copy is many times quicker to read than the frozen original.
  const copy = [...messages];
  for (let i = 0; i < start.length; i++) if (copy[i] !== start[i]) return false;
  return true;
}

function linesOfMessage(message: Message | undefined): string[] {
  return (message?.content ?? [])
    .flatMap((block) => {
      if (block.type === "text") return [rememberedPart(block.text), ...quotedIn(block.text)];
      if (block.type === "tool_result") return quotedIn(block.content);
      return block.type === "tool_use" && block.name === REMEMBER_TOOL ? String(block.input.text) : [];
    })
    .flatMap(linesOf);
}

/** Lines are compared because the feed joins a turn's blocks and replies with line breaks. */
function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}
