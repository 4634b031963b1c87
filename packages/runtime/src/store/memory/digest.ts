import { createHash } from "node:crypto";

/** What is kept of an erased id. In UTF-16, ids that differ only in a lone surrogate stay apart. */
export function digest(id: string, encoding: "utf16le" | "utf8" = "utf16le"): string {
  return createHash("sha256").update(id, encoding).digest("hex");
}
