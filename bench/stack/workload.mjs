// What every contender is asked to do. A turn is five steps: four replies that call a tool, and an answer.
import { times } from "../measure.mjs";
import { paragraph, question, saying } from "./words.mjs";

export const STEPS = 5;
export const NEW_TURN = "NEW TURN";
export const MODELS = { messages: "claude-sonnet-4-6", chat: "gpt-4.1" };
const WORDS_IN_A_REPLY = 150;

/** With `paceMs`, events come one at a time and that far apart. Without, they come at once, ten to a write. */
export const CELLS = {
  lifelike: { conversations: 50, history: 20, memories: 600, paceMs: 5 },
  bursts: { conversations: 50, history: 20, memories: 0 },
  "bursts-long": { conversations: 50, history: 400, memories: 0 },
  // The conversations take turns, so that each step has the process to itself.
  alone: { conversations: 50, history: 20, memories: 0, isSerial: true },
};

export const promptOf = (conversation, turn) =>
  `${NEW_TURN} ${conversation}: ${question(conversation * 1_000 + turn)}`;

/** The words of a reply, each with its space. */
export const replyOf = (seed) => paragraph(seed, 12).match(/\S+ /g).slice(0, WORDS_IN_A_REPLY);

export function workloadOf(cell) {
  return {
    result: times(16, (index) => `${index}. ${saying(7_000 + index)}\n`).join(""),
    tools: times(12, (index) => ({ name: `lookup_${index}`, description: paragraph(index, 3) })),
    schema: {
      type: "object",
      properties: { q: { type: "string", description: "What to look up." } },
      required: ["q"],
    },
    history: times(cell.history, (index) => ({
      role: index % 2 ? "assistant" : "user",
      text: paragraph(100 + index, 3),
    })),
    /** What each user said in earlier conversations. */
    memories: times(cell.memories, (index) => ({ text: saying(index), conversationId: `past${index >> 5}` })),
  };
}
