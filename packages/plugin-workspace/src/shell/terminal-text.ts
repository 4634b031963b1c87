/** How far up a program can move the cursor to redraw. */
const ROWS = 100;
/** A longer line wraps, so that one with no end takes no memory. */
const COLUMNS = 4096;

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are a terminal's controls
const CONTROL = /([\r\b]|\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-Z\\^-~]))/;
const UNFINISHED = /\x1b(?:\[[0-?]{0,32}|\][^\x07\x1b\n]{0,2048}\x1b?|[ -/]?)$/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above

/** Turns a program's output into what a terminal would be left showing: each progress bar once, and no colours. */
export class TerminalText {
  readonly #lines = [""];
  #row = 0;
  #column = 0;
  #unfinished = "";

  /** Gives the text that has scrolled out of reach, and so is final. */
  write(chunk: string): string {
    const text = this.#unfinished + chunk;
    this.#unfinished = UNFINISHED.exec(text)?.[0] ?? "";
    const pieces = text.slice(0, text.length - this.#unfinished.length).split(CONTROL);
    for (const [index, piece] of pieces.entries()) {
      if (index % 2 === 1) this.#obey(piece);
      else this.#print(piece);
    }
    const gone = this.#lines.splice(0, this.#row - ROWS);
    this.#row -= gone.length;
    const settled = gone.length > 0 ? `${gone.join("\n")}\n` : "";
    if (this.#column <= COLUMNS) return settled;
    const wrapped = this.rest();
    this.#lines.splice(0, this.#lines.length, "");
    [this.#row, this.#column] = [0, 0];
    return settled + wrapped;
  }

  /** What is still on the screen. */
  rest(): string {
    return this.#lines.join("\n").toWellFormed();
  }

  #print(text: string): void {
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) this.#moveTo(this.#row + 1, 0);
      if (part === "") continue;
      const line = this.#lines[this.#row] ?? "";
      const before = line.slice(0, this.#column).padEnd(this.#column);
      this.#column += part.length;
      this.#lines[this.#row] = before + part + line.slice(this.#column);
    }
  }

  #obey(control: string): void {
    const [row, column, line = ""] = [this.#row, this.#column, this.#lines[this.#row]];
    const count = Math.min(Number.parseInt(control.slice(2), 10) || 0, COLUMNS);
    const steps = count || 1;
    const action = control[1] === "[" ? control.at(-1) : control;
    if (action === "\r") this.#moveTo(row, 0);
    else if (action === "\b" || action === "D") this.#moveTo(row, column - steps);
    else if (action === "C") this.#moveTo(row, Math.min(column + steps, COLUMNS));
    else if (action === "G") this.#moveTo(row, steps - 1);
    else if (action === "A" || action === "F") this.#moveTo(row - steps, action === "A" ? column : 0);
    else if (action === "B") this.#moveTo(Math.min(row + steps, this.#lines.length - 1), column);
    else if (action === "K" && count !== 1) this.#lines[row] = line.slice(0, count === 0 ? column : 0);
    else if (action === "J" && count === 0)
      this.#lines.splice(row, this.#lines.length, line.slice(0, column));
  }

  #moveTo(row: number, column: number): void {
    [this.#row, this.#column] = [Math.max(0, row), Math.max(0, column)];
    this.#lines[this.#row] ??= "";
  }
}
