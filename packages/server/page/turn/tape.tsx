import { type ReactNode, useState } from "react";
import type { Replay } from "../../src/options.js";
import { change, get } from "../api.js";
import { download } from "../download.js";
import { useAction } from "../use-action.js";
import { Patch } from "./diff.js";

const WARNING = "A tape holds the turn as it was before any hook, and so what redactors hide. Save it?";

/** Saves a turn's tape, or replays it with the plugins as they are now. */
export function Tape({ turnUrl }: { turnUrl: string }): ReactNode {
  const [replay, setReplay] = useState<Replay | "running" | null>(null);
  const { act, problem } = useAction();

  async function save(): Promise<void> {
    const { tape } = await get<{ tape: string }>(`${turnUrl}/tape`);
    if (confirm(WARNING)) download("turn.tape", tape);
  }

  async function run(): Promise<void> {
    setReplay("running");
    const response = await change("POST", `${turnUrl}/replay`).finally(() => setReplay(null));
    setReplay(await response.json());
  }

  return (
    <section className="tape" aria-label="Replay">
      <p className="actions">
        <button type="button" onClick={() => act(run)}>
          Replay
        </button>
        <button type="button" onClick={() => act(save)}>
          Save as tape
        </button>
        <span className="muted" aria-live="polite">
          {replay === "running"
            ? "Replaying…"
            : "A replay uses your plugins as they are now, with no model or tool."}
        </span>
      </p>
      {problem}
      {replay && replay !== "running" && <Patch lines={replay.text.trimEnd().split("\n")} />}
    </section>
  );
}
