import { writeAtomically } from "../files/atomic-write.js";
import { type Change, type EditInput, planEdit, planWrite, type WriteInput } from "../files/change.js";
import { locate, type Place } from "../files/confine.js";
import { toBytes } from "../files/document.js";
import { ENCODED_NOTE } from "../files/encoded.js";
import { digestOf, noteSeen, requireUnchanged } from "../files/seen.js";
import { queued } from "../queue.js";
import { Refusal } from "../refusal.js";
import type { Job } from "./definitions.js";

export function write(input: WriteInput, job: Job): Promise<string> {
  return apply(input.path, job, (place) => planWrite(input, place));
}

export function edit(input: EditInput, job: Job): Promise<string> {
  return apply(input.path, job, (place) => planEdit(input, place));
}

async function apply(path: string, job: Job, plan: (place: Place) => Promise<Change>): Promise<string> {
  const { absolute } = await locate(job, path);
  const change = async (): Promise<string> => {
    const place = await locate(job, path);
    await requireUnchanged(place, job);
    const { before, after, summary } = await plan(place);
    if (ENCODED_NOTE.test(after.text) && !ENCODED_NOTE.test(before.text)) {
      throw new Refusal(
        "That would write a note in place of encoded data. Use edit_file on the text around it.",
      );
    }
    if (place.stats && before.text === after.text) return `${place.name} already has that text.`;
    const bytes = toBytes(after);
    await writeAtomically(place, bytes, job.signal);
    await noteSeen(place, digestOf(bytes), job);
    return summary;
  };
  // So that conversations lose none of each other's edits.
  return queued(absolute, change);
}
