import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { Refusal } from "../refusal.js";

/** A matching line of one of several texts. `start` and `end` bound the line; `at` is where it matched. */
export interface LineMatch {
  readonly text: number;
  readonly line: number;
  readonly start: number;
  readonly at: number;
  readonly end: number;
}

// Source text, not a file, so that it survives any bundler.
const WORKER = `
import("node:worker_threads").then(({ parentPort }) => {
  const jobs = {
    test: (regex, texts) => texts.map((text) => regex.test(text)),
    lines(regex, texts, limit) {
      const found = [];
      texts.forEach((content, text) => {
        for (let line = 1, start = 0; start < content.length && found.length < limit; line++) {
          let end = content.indexOf("\\n", start);
          if (end < 0) end = content.length;
          const column = content.slice(start, end).search(regex);
          if (column >= 0) found.push({ text, line, start, at: start + column, end });
          start = end + 1;
        }
      });
      return found;
    },
  };
  parentPort.on("message", ([job, ...input]) => parentPort.postMessage(jobs[job](...input)));
});`;

/**
 * Runs a model's patterns on another thread, one job at a time. A pattern can backtrack for years, and only
 * a thread can be stopped in the middle of one.
 */
export class Matcher {
  #worker: Worker | undefined;

  constructor(private readonly signal: AbortSignal) {}

  /** Whether each text matches. */
  test(regex: RegExp, texts: readonly string[]): Promise<boolean[]> {
    return this.#ask(["test", regex, texts]);
  }

  /** The first `limit` matching lines, in order. */
  lines(regex: RegExp, texts: readonly string[], limit: number): Promise<LineMatch[]> {
    return this.#ask(["lines", regex, texts, limit]);
  }

  async close(): Promise<void> {
    await this.#worker?.terminate();
  }

  async #ask<Answer>(job: readonly unknown[]): Promise<Answer> {
    this.#worker ??= new Worker(WORKER, { eval: true, execArgv: [], env: {} }).on("error", () => {});
    this.#worker.postMessage(job);
    const [answer] = await once(this.#worker, "message", { signal: this.signal }).catch((error: Error) => {
      if (error.name !== "RangeError" && error.name !== "SyntaxError") throw error;
      throw new Refusal("The pattern is too complex to run. Use a simpler one.");
    });
    return answer;
  }
}
