import { every, type Split } from "../pieces.js";
import { toolCall } from "../scripted-provider.js";
import type { Trial } from "./trial.js";

/** What redactors look for, all of it made up. */
const SENSITIVE =
  "Mail ada@example.com the key sk-abcdefghijklmnopqrstuvwx, or pay with 4111 1111 1111 1111 🌱 today.";

const whole: Split = (text) => [text];

/** What is shown of a reply, and of a tool's progress, must not depend on where its stream was cut. */
export async function streaming(trial: Trial): Promise<void> {
  let count = 0;
  const show = async (sample: string, split: Split): Promise<Record<string, string>> => {
    trial.split = split;
    trial.progress = sample;
    const script = [toolCall("lookup", { topic: "paying" }), sample];
    const { text, streamed } = await trial.turn("How do I pay?", script, {
      conversationId: `stream-${++count}`,
    });
    return { "model-text": text, "tool-output": streamed.progress };
  };

  for (const sample of new Set([...trial.samples, SENSITIVE])) {
    const [first, second] = [await show(sample, whole), await show(sample, whole)];
    if (!trial.readsStreams) return;
    for (const split of [...(trial.samples.includes(sample) ? cutsOf(sample) : []), every(3), every(1)]) {
      for (const [hook, text] of Object.entries(await show(sample, split))) {
        // A plugin whose text differs anyway, as by a time, proves nothing.
        if (first[hook] !== second[hook] || first[hook] === text) continue;
        const [before, pieces, after] = [first[hook], split(sample).join("|"), text].map((part) =>
          JSON.stringify(part),
        );
        throw new Error(
          `A whole text became ${before}, but cut as ${pieces} it became ${after}. Set hold in ${hook}.`,
        );
      }
    }
  }
}

/** Each way to cut the sample in two. */
function cutsOf(sample: string): Split[] {
  const places = [...sample.matchAll(/./gsu)].map(({ index }) => index).slice(1);
  return places.map((at) => (text) => [text.slice(0, at), text.slice(at)]);
}
