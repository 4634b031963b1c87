import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Where each number is, in bytes. The child writes the first three, and the parent the rest. */
export const STATUS = {
  running: 0,
  lastStarted: 8,
  isOverMemory: 16,
  isRetired: 24,
  shouldStopCode: 32,
} as const;

/**
 * A nameless file in which the child notes which call's code it is running. Unlike a message, a note wakes
 * nobody, and it can be read while the child is stuck or after it has crashed.
 */
export class StatusFile {
  readonly #number = new Float64Array(2);

  constructor(readonly fd: number) {}

  static create(): StatusFile {
    const file = join(tmpdir(), `vellum-plugin-${randomUUID()}`);
    const status = new StatusFile(openSync(file, "wx+", 0o600));
    unlinkSync(file);
    return status;
  }

  /** A call that starts is both `running` and `lastStarted`, which one write says. */
  write(note: keyof typeof STATUS, value: number): void {
    this.#number.fill(value);
    if (note === "lastStarted") writeSync(this.fd, this.#number, 0, 16, STATUS.running);
    else writeSync(this.fd, this.#number, 0, 8, STATUS[note]);
  }

  read(note: keyof typeof STATUS): number {
    this.#number[0] = 0;
    readSync(this.fd, this.#number, 0, 8, STATUS[note]);
    return this.#number[0] as number;
  }

  close(): void {
    closeSync(this.fd);
  }
}
