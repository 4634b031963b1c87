import type { TurnRecord } from "./types.js";

const MAX_OPEN_TURNS = 10_000;
const MAX_OPEN_CHARS = 16 * 2 ** 20;
const ABANDONED_AFTER_MS = 3_600_000;

/** Joins a tool loop's replies into one turn. A turn that never ends is finished as it stands, not lost. */
export class Fragments {
  /** Least recently extended first. */
  readonly #open = new Map<string, { turn: TurnRecord; at: number }>();
  #chars = 0;

  constructor(private readonly finish: (turn: TurnRecord) => void) {}

  add(record: TurnRecord): void {
    this.finishAbandoned();
    const earlier = this.take(record.conversationKey);
    const isSameTurn = earlier && continues(earlier, record);
    if (earlier && !isSameTurn) this.finish(earlier);
    const turn = isSameTurn ? join(earlier, record) : record;
    if (turn.turnEnded) this.finish(turn);
    else {
      this.#open.set(turn.conversationKey, { turn, at: Date.now() });
      this.#chars += charsOf(turn);
    }
  }

  finishAbandoned(): void {
    for (const [key, { turn, at }] of this.#open) {
      const isCrowded = this.#open.size > MAX_OPEN_TURNS || this.#chars > MAX_OPEN_CHARS;
      if (!isCrowded && Date.now() - at < ABANDONED_AFTER_MS) return;
      this.take(key);
      this.finish(turn);
    }
  }

  take(conversationKey: string): TurnRecord | undefined {
    const turn = this.#open.get(conversationKey)?.turn;
    this.#open.delete(conversationKey);
    if (turn) this.#chars -= charsOf(turn);
    return turn;
  }
}

function charsOf({ userText, assistantText }: TurnRecord): number {
  return userText.length + assistantText.length;
}

/** A record has no turn id, so a new turn shows only in a new question, scope or member. */
function continues(earlier: TurnRecord, next: TurnRecord): boolean {
  const isSameAsk = next.userText === "" || earlier.userText === "" || next.userText === earlier.userText;
  return isSameAsk && next.scope === earlier.scope && next.harnessId === earlier.harnessId;
}

function join(earlier: TurnRecord, next: TurnRecord): TurnRecord {
  const gap = earlier.assistantText && next.assistantText ? "\n\n" : "";
  return {
    ...next,
    title: earlier.title || next.title,
    userText: earlier.userText || next.userText,
    assistantText: earlier.assistantText + gap + next.assistantText,
  };
}
