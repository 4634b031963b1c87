import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Where each note is, in bytes. */
export const NOTES = { owner: 0, lastStarted: 8, isOverMemory: 16 } as const;

/**
 * A nameless file on which the child notes whose code it is running. Unlike a message, a note wakes nobody,
 * and it can be read while the child is stuck or after it has crashed.
 */
export class Slate {
  readonly #number = new Float64Array(1);

  constructor(readonly fd: number) {}

  static create(): Slate {
    const file = join(tmpdir(), `vellum-plugin-${randomUUID()}`);
    const slate = new Slate(openSync(file, "wx+", 0o600));
    unlinkSync(file);
    return slate;
  }

  write(note: keyof typeof NOTES, value: number): void {
    this.#number[0] = value;
    writeSync(this.fd, this.#number, 0, 8, NOTES[note]);
  }

  read(note: keyof typeof NOTES): number {
    this.#number[0] = 0;
    readSync(this.fd, this.#number, 0, 8, NOTES[note]);
    return this.#number[0];
  }

  close(): void {
    closeSync(this.fd);
  }
}
