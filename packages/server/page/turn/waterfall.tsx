import type { ReactNode } from "react";
import { duration } from "../format.js";
import { Listbox } from "../listbox.js";
import type { Line } from "./lines.js";

interface Props {
  lines: readonly Line[];
  selected: string | null;
  onSelect(line: Line): void;
}

const TIMED = new Set(["hook", "model", "tool"]);

export function Waterfall({ lines, selected, onSelect }: Props): ReactNode {
  const total = lines.reduce((latest, { start, ms }) => Math.max(latest, start + ms), 0.01);
  const percent = (ms: number): string => `${(100 * ms) / total}%`;
  return (
    <Listbox
      label="Steps"
      className="waterfall"
      items={lines}
      selected={selected}
      onSelect={onSelect}
      rowHeight={26}
    >
      {({ step, name, aside, note, start, ms }) => (
        <div className={`step ${TIMED.has(step.type) ? step.type : "moment"}`}>
          <span className="name">
            <b>{name}</b> <span className="muted">{aside}</span>
          </span>
          <span className="note">{note && <span className={`badge ${note.tone}`}>{note.text}</span>}</span>
          <span className="track">
            <span className={step.status} style={{ left: percent(start), width: percent(ms) }} />
          </span>
          <span className="time muted">{TIMED.has(step.type) && duration(ms)}</span>
        </div>
      )}
    </Listbox>
  );
}
