import { wholeCut } from "../characters.js";

/** Keeps the start and the end of a stream of text, in constant memory. */
export class BoundedOutput {
  readonly #half: number;
  #head = "";
  #tail = "";
  #total = 0;

  constructor(maxChars: number) {
    this.#half = Math.floor(maxChars / 2);
  }

  add(text: string): void {
    const room = this.#total === this.#head.length ? wholeCut(text, this.#half - this.#total) : 0;
    this.#head += text.slice(0, room);
    const tail = this.#tail + text.slice(room);
    this.#tail = tail.slice(wholeCut(tail, Math.max(0, tail.length - this.#half)));
    this.#total += text.length;
  }

  toString(): string {
    const dropped = this.#total - this.#head.length - this.#tail.length;
    if (dropped === 0) return this.#head + this.#tail;
    const notice = `[${dropped} characters left out. To see them, send the output to a file and read that.]`;
    return `${this.#head}\n${notice}\n${this.#tail}`;
  }
}
