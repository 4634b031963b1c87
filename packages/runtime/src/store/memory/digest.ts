import { createHash } from "node:crypto";

/** The hash that is kept in place of an erased id. UTF-16 keeps apart ids that differ only in a lone surrogate. */
export function digest(id: string, encoding: "utf16le" | "utf8" = "utf16le"): string {
  return createHash("sha256").update(id, encoding).digest("hex");
}
