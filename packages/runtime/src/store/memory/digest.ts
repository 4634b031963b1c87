/** What is kept of an erased user's id. `node:crypto` is loaded only when someone is erased. */
export function digest(userId: string): string {
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(userId, "utf16le").digest("hex");
}
