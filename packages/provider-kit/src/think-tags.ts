const OPEN = "<think>";
const CLOSE = "</think>";

/**
 * Splits off reasoning that opens a reply as `<think>…</think>`, wherever the deltas break. A tag later in
 * the reply is ordinary text.
 */
export class ThinkTags {
  #place: "start" | "inside" | "after" | "text" = "start";
  #held = "";

  constructor(private readonly emit: (kind: "text" | "thinking", text: string) => void) {}

  write(delta: string): void {
    if (this.#place === "text") {
      this.emit("text", delta);
      return;
    }
    this.#held += delta;
    if (this.#place === "start") this.#findOpen();
    if (this.#place === "inside") this.#findClose();
    if (this.#place === "after") {
      this.#held = this.#held.trimStart();
      if (this.#held) this.end();
    }
  }

  /** Emits what was held back as a possible tag. Later deltas are text. */
  end(): void {
    if (this.#held) this.emit(this.#place === "inside" ? "thinking" : "text", this.#held);
    this.#held = "";
    this.#place = "text";
  }

  #findOpen(): void {
    const start = this.#held.trimStart();
    if (start.startsWith(OPEN)) {
      this.#held = start.slice(OPEN.length);
      this.#place = "inside";
    } else if (!OPEN.startsWith(start)) {
      this.end();
    }
  }

  #findClose(): void {
    const held = this.#held;
    const close = held.indexOf(CLOSE);
    const tag = held.lastIndexOf("<");
    const end = close >= 0 ? close : tag >= 0 && CLOSE.startsWith(held.slice(tag)) ? tag : held.length;
    if (end > 0) this.emit("thinking", held.slice(0, end));
    this.#held = held.slice(close >= 0 ? close + CLOSE.length : end);
    if (close >= 0) this.#place = "after";
  }
}
