import { stepsWithin } from "../files.js";

const FILE_ERROR = /\b(?:ENOENT|EROFS): [^,]{1,40}, \w+ '(\/[^']{0,4096})'/;
/** As other programs word it, such as `cat: /a: No such file or directory`. */
const CHILD_ERROR = /[ '"](\/[^\s'":]{1,4096})['"]?: (?:No such|Read-only) file/;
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
  const path = (FILE_ERROR.exec(text) ?? CHILD_ERROR.exec(text))?.[1];
  const host = NETWORK_ERROR.exec(text)?.[1];
  const needs = (kind: string, item: string): string =>
    `${message} (It runs in a sandbox, and may need the permission "${kind}": [${JSON.stringify(item)}].)`;
  if (path && /EROFS|Read-only file/.test(text)) return needs("write", path);
  if (path && ![...read, ...write].some((folder) => stepsWithin(folder, path)))
    return needs('read" or "write', path);
  if (host) return needs("net", host);
  const denial = PROXY_ERROR.exec(text)?.[0];
  return denial && !message.includes(denial) ? `${message} (${denial})` : message;
}
