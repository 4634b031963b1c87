import type { ReplyView } from "./reply-view.js";

/** Where a chat is typed and shown. */
export abstract class Keyboard {
  abstract readonly isTerminal: boolean;
  /** Called for Ctrl-C, unless that only cleared a half-typed entry. */
  onInterrupt = (): void => this.close();
  /** Entries that were typed and not yet read. */
  protected readonly waiting: string[] = [];
  protected hasEnded = false;
  /** Set while a caller waits for an entry. */
  protected wakeReader: (() => void) | undefined;

  /** The next entry, or null at the end of input. */
  abstract read(): Promise<string | null>;
  /** Like `read`, but nothing typed before the question appeared can answer it. Null, too, once `signal` aborts. */
  abstract ask(question: string, signal?: AbortSignal): Promise<string | null>;
  abstract replyView(): ReplyView;
  /** Gives the terminal back. */
  abstract leave(): Promise<void>;

  /** Ends the input, dropping what has not been read. */
  close(): void {
    this.waiting.length = 0;
    this.end();
  }

  protected add(entry: string): void {
    this.waiting.push(entry);
    this.wakeReader?.();
  }

  protected end(): void {
    this.hasEnded = true;
    this.wakeReader?.();
  }

  /** Takes the entry at `position`. If there is none yet, it calls `prompt` and waits for one. */
  protected async take(position: number, signal?: AbortSignal, prompt?: () => void): Promise<string | null> {
    if (this.waiting.length <= position && !this.hasEnded && !signal?.aborted) {
      prompt?.();
      await new Promise<void>((resolve) => {
        this.wakeReader = resolve;
        signal?.addEventListener("abort", () => resolve(), { once: true });
      });
      this.wakeReader = undefined;
    }
    return this.waiting.splice(position, 1)[0] ?? null;
  }
}
