import { type ReactNode, useMemo, useState } from "react";
import type { TurnTrace } from "../../src/inspector/turn-trace.js";
import { path } from "../api.js";
import { count } from "../format.js";
import { useResource } from "../use-resource.js";
import { Detail } from "./detail.js";
import { Patch } from "./diff.js";
import { type Line, linesOf } from "./lines.js";
import { StepPane } from "./step-pane.js";
import { Faults, Findings, Outcome } from "./summary.js";
import { TapeActions } from "./tape.js";
import { Totals } from "./totals.js";
import { Waterfall } from "./waterfall.js";

interface Props {
  conversationId: string;
  turnId: string | null;
  version: number;
  isInterrupted: boolean;
}

export function TurnPane({ conversationId, turnId, version, isInterrupted }: Props): ReactNode {
  const turnUrl = path`conversations/${conversationId}/turns/${turnId ?? ""}`;
  const url = turnId && `${turnUrl}/trace`;
  const { value: trace, error } = useResource<TurnTrace>(url, version, nextPoll);
  const lines = useMemo(() => linesOf(trace?.runs ?? []), [trace]);
  // One thing is open under the waterfall: a step, by its key, or a replay's report.
  const [opened, setOpened] = useState<string | { text: string } | null>(null);
  const selected = typeof opened === "string" ? opened : null;
  const close = (): void => setOpened(null);
  const line = lines.find(({ key }) => key === selected);
  const select = ({ key }: Line): void => setOpened(key);
  const [revealed, setRevealed] = useState(0);
  const reveal = (found: Line): void => {
    select(found);
    setRevealed(revealed + 1);
  };
  const omitted = trace?.runs.reduce((sum, run) => sum + run.omitted, 0) ?? 0;

  return (
    <aside className="turn" aria-label="Turn">
      <header className="bar">
        <h2>
          Turn <code className="muted">{turnId}</code>
        </h2>
        {trace && <Outcome trace={trace} isInterrupted={isInterrupted} />}
      </header>
      {error && !trace && <p className="problem">{error.message}</p>}
      {!url && <p className="empty">Select a message to see its turn. Imported messages have none.</p>}
      {url && trace && (
        <>
          <Totals trace={trace} lines={lines} />
          <TapeActions turnUrl={turnUrl} tape={trace.tape} onReplay={setOpened} />
          <Faults trace={trace} />
          <Findings lines={lines} selected={selected} onSelect={reveal} />
          {lines.length > 0 ? (
            <Waterfall lines={lines} selected={selected} onSelect={select} />
          ) : (
            <p className="empty">
              {isInterrupted
                ? "The timings were lost with the process that ran this turn."
                : "No timings are stored. They are written as a run ends, by a process with the recorder plugin."}
            </p>
          )}
          {omitted > 0 && <p className="problem">{count(omitted)} later steps were not recorded.</p>}
          {line && (
            <StepPane
              key={`${line.key} ${revealed}`}
              traceUrl={url}
              line={line}
              trace={trace}
              onClose={close}
            />
          )}
          {opened && typeof opened === "object" && (
            <Detail
              label="Replay"
              heading={<h3>Replay, with your plugins as they are now</h3>}
              onClose={close}
            >
              <Patch lines={opened.text.trimEnd().split("\n")} />
            </Detail>
          )}
        </>
      )}
    </aside>
  );
}

/** No event marks a hook, and another process stores its trace just after its run's last event. */
function nextPoll(trace: TurnTrace | undefined): number | null {
  if (trace?.runs.some(({ ms }) => ms === undefined)) return 250;
  const last = trace?.events.at(-1);
  const isAwaited =
    last && Date.now() - last.at < 30_000 && !trace?.runs.some(({ runId }) => runId === last.runId);
  return isAwaited ? 1000 : null;
}
