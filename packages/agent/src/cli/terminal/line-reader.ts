import { createInterface, type Interface, type Key } from "node:readline";

const BRACKETED_PASTE = { on: "\u001b[?2004h", off: "\u001b[?2004l" };

/** Lines from stdin. At a terminal they can be edited, and a paste is one entry however many lines it has. */
export class LineReader {
  readonly isTerminal: boolean = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  /** Called for Ctrl-C, unless that only cleared a half-typed entry. */
  onInterrupt: () => void = () => this.close();
  readonly #readline: Interface;
  readonly #entries: string[] = [];
  #pasted: string[] = [];
  #isPasting = false;
  #isClosed = false;
  #wake: (() => void) | undefined;

  constructor(signal: AbortSignal) {
    const output = this.isTerminal ? process.stderr : undefined;
    this.#readline = createInterface({ input: process.stdin, output, prompt: "", crlfDelay: Infinity })
      .on("line", (line) => this.#take(line))
      .on("SIGINT", () => this.#interrupt())
      .on("close", () => {
        this.#isClosed = true;
        output?.write(`${BRACKETED_PASTE.off}${this.#wake ? "\n" : ""}`);
        this.#wake?.();
      });
    signal.addEventListener("abort", () => this.close());
    if (signal.aborted) this.close();
    if (!output || this.#isClosed) return;
    output.write(BRACKETED_PASTE.on);
    process.stdin.on("keypress", (_, key?: Key) => {
      if (key?.name?.startsWith("paste-")) this.#isPasting = key.name === "paste-start";
    });
  }

  /** The next entry, or null at the end of input. */
  read(prompt: string): Promise<string | null> {
    return this.#next(prompt, 0);
  }

  /** Like `read`, but nothing typed before the question appeared can answer it. Null, too, once `signal` aborts. */
  ask(question: string, signal?: AbortSignal): Promise<string | null> {
    if (this.isTerminal) this.#clear();
    return this.#next(question, this.isTerminal ? this.#entries.length : 0, signal);
  }

  /** Ends the input, dropping what has not been read. */
  close(): void {
    this.#entries.length = 0;
    if (!this.#isClosed) this.#readline.close();
  }

  async #next(prompt: string, position: number, signal?: AbortSignal): Promise<string | null> {
    if (this.#entries.length <= position && !this.#isClosed && !signal?.aborted) {
      this.#readline.setPrompt(prompt);
      this.#readline.prompt(true);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        signal?.addEventListener("abort", () => resolve(), { once: true });
      });
      this.#wake = undefined;
      this.#readline.setPrompt("");
    }
    return this.#entries.splice(position, 1)[0] ?? null;
  }

  #take(line: string): void {
    this.#pasted.push(line);
    if (this.#isPasting) return;
    this.#entries.push(this.#pasted.join("\n").replace(/^\ufeff/, ""));
    this.#pasted = [];
    this.#wake?.();
  }

  #interrupt(): void {
    const wasTyping = this.#wake && (this.#readline.line !== "" || this.#pasted.length > 0);
    this.#clear();
    if (wasTyping) return;
    this.#entries.length = 0;
    this.onInterrupt();
  }

  #clear(): void {
    this.#pasted = [];
    if (this.#isClosed || this.#readline.line === "") return;
    this.#readline.write(null, { ctrl: true, name: "e" });
    this.#readline.write(null, { ctrl: true, name: "u" });
  }
}
