import { Console } from "node:console";
import { CommanderError } from "commander";
import { Lifetime } from "./lifetime.js";
import { createProgram } from "./program.js";
import { Status } from "./status.js";

export function main(args: readonly string[]): Promise<never> {
  // Only results go to stdout, whatever a plugin logs.
  globalThis.console = new Console(process.stderr);
  const lifetime = new Lifetime();
  return lifetime.run(async () => {
    let status: number = Status.ok;
    const program = (): ReturnType<typeof createProgram> =>
      createProgram(async (command, flags, operands) => {
        status = (await command({ flags, lifetime }, ...operands)) ?? Status.ok;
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
