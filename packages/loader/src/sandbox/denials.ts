import { stepsWithin } from "../files.js";

const FILE_ERROR = /\b(ENOENT|EROFS): [^,]{1,40}, \w+ '(\/[^']{0,4096})'/;
const NETWORK_ERROR = /\b(?:EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED) ([\w.:-]{1,260})/;
const PROXY_ERROR = /The sandbox does not allow .{1,600}/;

/** To a program, what a sandbox denies looks like a missing file or a network that is down. */
export function explainDenial(
  message: string,
  cause: unknown,
  read: readonly string[],
  write: readonly string[],
): string {
  const causes = [cause, ...[Object(cause).errors].flat().slice(0, 1)];
  const text = [message, ...causes.map((one) => (one instanceof Error ? one.message : ""))].join("\n");
  const [[, code, path], [, host]] = [FILE_ERROR.exec(text) ?? [], NETWORK_ERROR.exec(text) ?? []];
  const needs = (kind: string, item: string): string =>
    `${message} (It runs in a sandbox, and may need the permission "${kind}": [${JSON.stringify(item)}].)`;
  if (path && code === "EROFS") return needs("write", path);
  if (path && ![...read, ...write].some((folder) => stepsWithin(folder, path)))
    return needs('read" or "write', path);
  if (host) return needs("net", host);
  const denial = PROXY_ERROR.exec(text)?.[0];
  return denial && !message.includes(denial) ? `${message} (${denial})` : message;
}
