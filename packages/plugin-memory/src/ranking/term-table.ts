/** A term's fields, by their distance from its row's start. */
export const Field = { hash: 0, count: 1, newest: 2, episode: 3 } as const;
const ROW = 4;

/**
 * Open addressing in one array. Loading looks up every word of every memory, which takes several times
 * as long in a `Map` of objects. A row with a count of 0 is free.
 */
export class TermTable {
  cells = new Int32Array(ROW * 16);
  size = 0;

  /** Where the term's row starts, or the free row that it would take. */
  find(hash: number): number {
    const { cells } = this;
    const mask = cells.length - ROW;
    let row = (Math.imul(hash, 0x9e3779b1) >>> Math.clz32(mask)) & mask;
    while (cells[row + Field.hash] !== hash && cells[row + Field.count] !== 0) row = (row + ROW) & mask;
    return row;
  }

  /** Makes room for this many new terms, which may move every row. */
  reserve(room: number): Int32Array {
    const old = this.cells;
    const needed = 2 * ROW * (this.size + room);
    if (needed <= old.length) return old;
    this.cells = new Int32Array(2 ** Math.ceil(Math.log2(needed)));
    for (let from = 0; from < old.length; from += ROW) {
      if (old[from + Field.count] === 0) continue;
      const to = this.find(old[from + Field.hash] as number);
      for (let field = 0; field < ROW; field++) this.cells[to + field] = old[from + field] as number;
    }
    return this.cells;
  }
}
