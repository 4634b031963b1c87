import { Console } from "node:console";
import { type Command, CommanderError } from "commander";
import { Lifetime } from "./lifetime.js";
import { createProgram } from "./program.js";
import { Status } from "./status.js";

/** These commands read no workspace, so a broken config.json cannot stop them. */
const STANDALONE = ["new", "check", "copy", "tour"];

export function main(args: readonly string[]): Promise<never> {
  // Only results go to stdout, whatever a plugin logs.
  globalThis.console = new Console(process.stderr);
  const lifetime = new Lifetime();
  return lifetime.run(async () => {
    let status: number = Status.ok;
    const program = (): Command =>
      createProgram(async (command, run) => {
        const flags = command.optsWithGlobals();
        const workspace = STANDALONE.includes(command.name())
          ? undefined
          : await (await import("./workspace/workspace.js")).findWorkspace(flags);
        const operands = command.processedArgs as never[];
        status = (await run({ flags, lifetime, workspace } as never, ...operands)) ?? Status.ok;
      });
    try {
      const { operands, unknown } = program().parseOptions([...args]);
      const opensChat = operands.length === 0 && !unknown.some((arg) => arg === "-h" || arg === "--help");
      await program().parseAsync(opensChat ? ["chat", ...args] : args, { from: "user" });
      return status;
    } catch (error) {
      if (!(error instanceof CommanderError)) throw error;
      return error.exitCode === 0 ? Status.ok : Status.usage;
    }
  });
}
