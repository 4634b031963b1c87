import type { ProviderEvent } from "@vellumai/runtime";

/** Passes on as one delta the text that arrived together, which delays nothing and spares every listener. */
export class JoinedDeltas {
  #held: { type: "text_delta" | "thinking_delta"; text: string } | undefined;

  constructor(private readonly onEvent: (event: ProviderEvent) => void) {}

  readonly take = (event: ProviderEvent): void => {
    if (event.type === this.#held?.type) {
      this.#held.text += event.text;
      return;
    }
    this.flush();
    if (event.type === "text_delta" || event.type === "thinking_delta") this.#held = event;
    else this.onEvent(event);
  };

  /** Gives true if there was text to pass on. */
  flush(): boolean {
    const held = this.#held;
    this.#held = undefined;
    if (held) this.onEvent(held);
    return Boolean(held?.text);
  }
}
