import { createInterface, type Key } from "node:readline";
import { Keyboard } from "./keyboard.js";
import { plainReplyView } from "./reply-view.js";

const BRACKETED_PASTE = { on: "\u001b[?2004h", off: "\u001b[?2004l" };

/** Lines from stdin. At a terminal they can be edited, and a paste is one entry however many lines it has. */
export class LineReader extends Keyboard {
  readonly isTerminal = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  readonly replyView = plainReplyView;
  readonly #output = this.isTerminal ? process.stderr : undefined;
  readonly #readline = createInterface({
    input: process.stdin,
    output: this.#output,
    prompt: "",
    crlfDelay: Infinity,
  });
  #pasted: string[] = [];
  #isPasting = false;

  constructor() {
    super();
    this.#readline
      .on("line", (line) => this.#hear(line))
      .on("SIGINT", () => this.#interrupt())
      .on("close", () => {
        if (this.wakeReader) this.#output?.write("\n");
        this.end();
      });
    // A dumb terminal would print the escapes.
    if (!this.isTerminal || process.env.TERM === "dumb") return;
    process.stderr.write(BRACKETED_PASTE.on);
    this.#readline.on("close", () => process.stderr.write(BRACKETED_PASTE.off));
    process.stdin.on("keypress", (_, key?: Key) => {
      if (key?.name?.startsWith("paste-")) this.#isPasting = key.name === "paste-start";
    });
  }

  read(): Promise<string | null> {
    return this.#next("> ", 0);
  }

  ask(question: string, signal?: AbortSignal): Promise<string | null> {
    if (this.isTerminal) this.#clear();
    return this.#next(question, this.isTerminal ? this.waiting.length : 0, signal);
  }

  override close(): void {
    if (!this.hasEnded) this.#readline.close();
    super.close();
  }

  async leave(): Promise<void> {
    this.close();
  }

  async #next(prompt: string, position: number, signal?: AbortSignal): Promise<string | null> {
    this.#readline.setPrompt(prompt);
    const entry = await this.take(position, signal, () => this.#readline.prompt(true));
    this.#readline.setPrompt("");
    return entry;
  }

  #hear(line: string): void {
    this.#pasted.push(line);
    if (this.#isPasting) return;
    this.add(this.#pasted.join("\n").replace(/^\ufeff/, ""));
    this.#pasted = [];
  }

  #interrupt(): void {
    const wasTyping = this.wakeReader && (this.#readline.line !== "" || this.#pasted.length > 0);
    this.#clear();
    if (wasTyping) return;
    this.waiting.length = 0;
    this.onInterrupt();
  }

  #clear(): void {
    this.#pasted = [];
    if (this.hasEnded || this.#readline.line === "") return;
    // A dumb terminal has no key that does this.
    Object.assign(this.#readline, { line: "", cursor: 0 }).prompt();
  }
}
