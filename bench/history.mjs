import { times } from "./measure.mjs";

const text = (value) => ({ type: "text", text: value });

/** Cycles of a question, a call, its result and an answer, 500 characters each. It never ends on an open call. */
export function makeHistory(size) {
  return times(size, (index) => {
    const words = `${index} `.padEnd(500, "lorem ipsum dolor ");
    const call = { type: "tool_use", id: `h${index}`, name: "lookup", input: { query: "status" } };
    const cycle = [
      { role: "user", content: [text(words)] },
      { role: "assistant", content: [text(words), call] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: `h${index - 1}`, content: words }] },
      { role: "assistant", content: [text(words)] },
    ];
    return cycle[index >= size - (size % 4) ? (index % 2) * 3 : index % 4];
  });
}
