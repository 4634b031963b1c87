import { getSystemErrorMap } from "node:util";

/** A call that cannot be carried out. Its message is written for the model. */
export class Refusal extends Error {}

/** Words a refusal or a system error for the model, without this machine's paths. Rethrows anything else. */
export function explain(error: unknown, subject: string): string {
  if (error instanceof Refusal) return error.message;
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException | null)?.errno ?? 0);
  if (!cause) throw error;
  return `${subject}: ${cause[1]} (${cause[0]}).`;
}
