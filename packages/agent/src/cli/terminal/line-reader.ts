import { createInterface, type Interface, type Key } from "node:readline";
import { Entries, type Keyboard } from "./keyboard.js";
import { plainReplyView, type ReplyView } from "./reply-view.js";

const BRACKETED_PASTE = { on: "\u001b[?2004h", off: "\u001b[?2004l" };

/** Lines from stdin. At a terminal they can be edited, and a paste is one entry however many lines it has. */
export class LineReader implements Keyboard {
  readonly isTerminal: boolean = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  onInterrupt: () => void = () => this.close();
  readonly #readline: Interface;
  readonly #entries = new Entries();
  #pasted: string[] = [];
  #isPasting = false;

  constructor(signal: AbortSignal) {
    const output = this.isTerminal ? process.stderr : undefined;
    this.#readline = createInterface({ input: process.stdin, output, prompt: "", crlfDelay: Infinity })
      .on("line", (line) => this.#take(line))
      .on("SIGINT", () => this.#interrupt())
      .on("close", () => {
        output?.write(`${BRACKETED_PASTE.off}${this.#entries.hasReader ? "\n" : ""}`);
        this.#entries.end();
      });
    signal.addEventListener("abort", () => this.close());
    if (signal.aborted) this.close();
    if (!output || this.#entries.hasEnded) return;
    output.write(BRACKETED_PASTE.on);
    process.stdin.on("keypress", (_, key?: Key) => {
      if (key?.name?.startsWith("paste-")) this.#isPasting = key.name === "paste-start";
    });
  }

  read(): Promise<string | null> {
    return this.#next("> ", 0);
  }

  ask(question: string, signal?: AbortSignal): Promise<string | null> {
    if (this.isTerminal) this.#clear();
    return this.#next(question, this.isTerminal ? this.#entries.waiting.length : 0, signal);
  }

  replyView(): ReplyView {
    return plainReplyView();
  }

  close(): void {
    this.#entries.waiting.length = 0;
    if (!this.#entries.hasEnded) this.#readline.close();
  }

  async leave(): Promise<void> {
    this.close();
  }

  async #next(prompt: string, position: number, signal?: AbortSignal): Promise<string | null> {
    this.#readline.setPrompt(prompt);
    const entry = await this.#entries.take(position, () => this.#readline.prompt(true), signal);
    this.#readline.setPrompt("");
    return entry;
  }

  #take(line: string): void {
    this.#pasted.push(line);
    if (this.#isPasting) return;
    this.#entries.add(this.#pasted.join("\n").replace(/^\ufeff/, ""));
    this.#pasted = [];
  }

  #interrupt(): void {
    const wasTyping = this.#entries.hasReader && (this.#readline.line !== "" || this.#pasted.length > 0);
    this.#clear();
    if (wasTyping) return;
    this.#entries.waiting.length = 0;
    this.onInterrupt();
  }

  #clear(): void {
    this.#pasted = [];
    if (this.#entries.hasEnded || this.#readline.line === "") return;
    this.#readline.write(null, { ctrl: true, name: "e" });
    this.#readline.write(null, { ctrl: true, name: "u" });
  }
}
