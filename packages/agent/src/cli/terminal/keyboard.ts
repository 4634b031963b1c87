import type { ReplyView } from "./reply-view.js";

/** Where a chat is typed and shown. */
export interface Keyboard {
  readonly isTerminal: boolean;
  /** Called for Ctrl-C, unless that only cleared a half-typed entry. */
  onInterrupt: () => void;
  /** The next entry, or null at the end of input. */
  read(): Promise<string | null>;
  /** Like `read`, but nothing typed before the question appeared can answer it. Null, too, once `signal` aborts. */
  ask(question: string, signal?: AbortSignal): Promise<string | null>;
  replyView(): ReplyView;
  /** Ends the input, dropping what has not been read. */
  close(): void;
  /** Gives the terminal back. */
  leave(): Promise<void>;
}

/** Entries that were typed and not yet read. */
export class Entries {
  readonly waiting: string[] = [];
  #hasEnded = false;
  #wake: (() => void) | undefined;

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  get hasReader(): boolean {
    return this.#wake !== undefined;
  }

  add(entry: string): void {
    this.waiting.push(entry);
    this.#wake?.();
  }

  end(): void {
    this.#hasEnded = true;
    this.#wake?.();
  }

  /** Takes the entry at `position`. If there is none yet, it calls `prompt` and waits for one. */
  async take(position: number, prompt: () => void, signal?: AbortSignal): Promise<string | null> {
    if (this.waiting.length <= position && !this.#hasEnded && !signal?.aborted) {
      prompt();
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        signal?.addEventListener("abort", () => resolve(), { once: true });
      });
      this.#wake = undefined;
    }
    return this.waiting.splice(position, 1)[0] ?? null;
  }
}
