import { type ReactNode, useState } from "react";
import type { TurnTrace } from "../../src/inspector/turn-trace.js";
import { change, get } from "../api.js";
import { download } from "../download.js";
import { useAction } from "../use-action.js";

const WARNING = "A tape holds the turn as it was before any hook, and so what redactors hide. Save it?";

const NOTES: Record<TurnTrace["tape"], string> = {
  held: "A replay calls no model and runs no tool.",
  unfinished: "A turn can be replayed once it has ended.",
  lost: "This turn cannot be replayed: tapes stay in memory, and this process has none of it.",
  off: "Only vellum-agent inspect can replay a turn.",
};

interface Props {
  turnUrl: string;
  tape: TurnTrace["tape"];
  onReplay(report: { text: string }): void;
}

/** Saves a turn's tape, or replays it with the plugins as they are now. */
export function TapeActions({ turnUrl, tape, onReplay }: Props): ReactNode {
  const [isReplaying, setReplaying] = useState(false);
  const { act, problem } = useAction();

  async function save(): Promise<void> {
    const { tape: text } = await get<{ tape: string }>(`${turnUrl}/tape`);
    if (confirm(WARNING)) download("turn.tape", text);
  }

  async function replay(): Promise<void> {
    setReplaying(true);
    const response = await change("POST", `${turnUrl}/replay`).finally(() => setReplaying(false));
    onReplay(await response.json());
  }

  return (
    <>
      <p className="tape">
        {tape === "held" && (
          <>
            <button type="button" onClick={() => act(replay)}>
              Replay
            </button>
            <button type="button" onClick={() => act(save)}>
              Save as tape
            </button>
          </>
        )}
        <span className="muted" aria-live="polite">
          {isReplaying ? "Replaying…" : NOTES[tape]}
        </span>
      </p>
      {problem}
    </>
  );
}
