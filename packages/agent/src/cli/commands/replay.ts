import { readTape, writeTape } from "@vellumai/plugin-tape";
import type { Invocation } from "../invocation.js";
import { replayNow } from "../replayer.js";
import { Status, UsageError } from "../status.js";
import { note, print, printJson, type Style } from "../terminal/output.js";

const STYLES: Partial<Record<string, Style>> = { "- ": "red", "+ ": "green", Tu: "bold" };

export async function replay(invocation: Invocation<{ accept?: boolean }>, file: string): Promise<number> {
  const { flags, lifetime } = invocation;
  const entries = await readTape(file).catch((cause: Error) => {
    throw new UsageError(cause.message, { cause });
  });
  const { text, tape, ...report } = await lifetime.unlessStopped(replayNow(entries, invocation));
  if (flags.json) printJson(report);
  else for (const line of text.split("\n")) print(line, STYLES[line.slice(0, 2)]);

  if (report.isSame) return Status.ok;
  if (!flags.accept) return Status.failed;
  if (report.departure) throw new Error("A run that leaves the tape cannot be accepted. Record it again.");
  await writeTape(file, tape);
  note(`(${file} now holds this run)`);
  return Status.ok;
}
