import { type CopyProgress, copyStore } from "@vellumai/store-sql";
import type { Standalone } from "../invocation.js";
import { note, plural, print } from "../terminal/output.js";

export async function copy({ lifetime }: Standalone, from: string, to: string): Promise<void> {
  let shown = "";
  const show = ({ phase, rows, totalRows }: CopyProgress): void => {
    const line = `${phase}: ${10 * Math.floor((10 * rows) / totalRows)}% of ${plural(totalRows, "row")}`;
    if (line !== shown) note(line);
    shown = line;
  };
  // The target has one transaction, so a process that ends midway leaves it empty.
  const { conversations, rows } = await lifetime.unlessStopped(copyStore(from, to, show));
  print(`Copied and checked ${plural(conversations, "conversation")}, in ${plural(rows, "row")}.`);
}
