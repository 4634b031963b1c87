// A plugin's own process imports this file, so it must not lead to zod.
import { types } from "node:util";
import { type Deadline, isThenable } from "../../waiting/deadline.js";
import { asText } from "./as-text.js";

/**
 * Runs a generator or stream to its end, showing what it yields as progress. The output is what it
 * returns or, if that is nothing, all that it yielded. Any other output is given back as it is.
 */
export function drain(
  output: unknown,
  show: (text: string) => void,
  deadline: Pick<Deadline, "isOver">,
): unknown {
  if (isThenable(output)) return Promise.resolve(output).then((value) => drain(value, show, deadline));
  const iterator = types.isGeneratorObject(output)
    ? output
    : (output as Partial<AsyncIterable<unknown>> | null | undefined)?.[Symbol.asyncIterator]?.();
  return iterator ? collect(iterator, show, deadline) : output;
}

async function collect(
  iterator: Iterator<unknown> | AsyncIterator<unknown>,
  show: (text: string) => void,
  deadline: Pick<Deadline, "isOver">,
): Promise<unknown> {
  const yielded: unknown[] = [];
  try {
    while (!deadline.isOver) {
      const { done, value } = await iterator.next();
      if (done)
        return value ?? (yielded.every((each) => typeof each === "string") ? yielded.join("") : yielded);
      yielded.push(value);
      show(typeof value === "string" ? value : `${asText(value)}\n`);
    }
  } finally {
    await iterator.return?.(undefined);
  }
}
