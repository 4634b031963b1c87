import { existsSync } from "node:fs";
import type { ToolOutput } from "@vellumai/plugin-api";
import { locate, TENANTS } from "../files/confine.js";
import { withoutEncoded } from "../files/encoded.js";
import type { ShellSettings } from "../options.js";
import { Refusal } from "../refusal.js";
import { BoundedOutput } from "../shell/bounded-output.js";
import { environmentFor } from "../shell/environment.js";
import { type Ending, runInGroup, STRAGGLERS } from "../shell/process-group.js";
import { sandboxed, untilTenantsAppear } from "../shell/sandboxed.js";
import { TerminalText } from "../shell/terminal-text.js";
import type { Job } from "./definitions.js";

/** Linux takes no longer argument. */
const MAX_COMMAND_BYTES = 128 * 1024 - 1;
/** Listeners buffer what is streamed, so a command that never stops printing must not reach them whole. */
const MAX_STREAMED_CHARS = 1_000_000;
const MAX_DENIALS = 10;

export async function run({ command }: { command: string }, job: Job): Promise<ToolOutput> {
  const shell = job.settings.shell as ShellSettings;
  if (command.includes("\0") || Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    throw new Refusal(
      `A command has at most ${MAX_COMMAND_BYTES} bytes, and no NUL. Put a long script in a file.`,
    );
  }
  const output = new BoundedOutput(shell.maxOutputChars);
  const terminal = new TerminalText();
  let streamed = 0;
  const place = await locate({ ...job, exclude: [] }, ".");
  const plain = {
    command: shell.program ?? (existsSync("/bin/bash") ? "/bin/bash" : "/bin/sh"),
    args: ["-c", command],
    cwd: place.root,
    env: environmentFor(shell),
  };
  const denials = new Set<string>();
  const onDenied = (message: string): unknown => denials.size < MAX_DENIALS && denials.add(`[${message}]`);
  const onText = (text: string): void => {
    output.add(withoutEncoded(terminal.write(text)));
    if (streamed < MAX_STREAMED_CHARS) job.onOutput(text);
    streamed += text.length;
  };
  const ending = await untilTenantsAppear(place, job, async (signal) => {
    const launch = await sandboxed(plain, place, job, onDenied);
    return runInGroup({ ...launch, timeoutMs: shell.timeoutMs, signal, onText }).finally(() =>
      launch.close?.(),
    );
  });
  job.signal.throwIfAborted();
  output.add(withoutEncoded(terminal.rest()));
  const content = [...notices(ending, shell.timeoutMs), ...denials, String(output) || "[No output.]"].join(
    "\n",
  );
  return { content, isError: ending.status !== 0 };
}

function* notices({ status, hadStragglers }: Ending, timeoutMs: number): Generator<string> {
  if (status === "timeout") yield `[Stopped at the time limit of ${timeoutMs} ms.]`;
  else if (status === "aborted")
    yield `[Stopped, since ${TENANTS} appeared, which is not for commands. Run it again.]`;
  else if (typeof status === "string") yield `[Ended by ${status}.]`;
  else if (status !== 0) yield `[Exit status ${status}.]`;
  if (hadStragglers) yield STRAGGLERS;
}
