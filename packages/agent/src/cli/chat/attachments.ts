import { readFile, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, relative, resolve, sep } from "node:path";
import type { ContentBlock } from "@vellumai/plugin-api";
import { isExcluded } from "@vellumai/plugin-workspace";
import { DEFAULT_LIMITS, openStoreFiles } from "@vellumai/runtime";
import { note, plural } from "../terminal/output.js";
import { closedPaths } from "../workspace/plugins.js";
import { localUser } from "../workspace/workspace.js";
import type { Session } from "./session.js";

const MENTION = /(?<=^|\s)@(?:"([^"]+)"|(\S+))/g;

type Confirm = (question: string) => Promise<boolean>;

interface Mentioned {
  readonly name: string;
  /** Absolute, and as it was named. */
  readonly given: string;
  /** With its links resolved. */
  readonly path: string;
  readonly size: number;
}

/** The entry, with each file that it names as `@path` attached. */
export async function withAttachments(
  entry: string,
  session: Session,
  confirm: Confirm,
): Promise<string | ContentBlock[]> {
  const files = new Map<string, ContentBlock>();
  for (const [, quoted, bare = ""] of entry.matchAll(MENTION)) {
    const file = await find(quoted ? [quoted] : [bare, bare.replace(/[.,;:!?)'"]+$/, "")]);
    if (!file) {
      if (quoted || /\w[./]\w/.test(bare)) note(`(there is no file ${quoted ?? bare}, so it goes as text)`);
      continue;
    }
    const { name, path, size } = file;
    if (files.has(path)) continue;
    if (size > DEFAULT_LIMITS.maxPromptBytes)
      throw new Error(`${name} is too large to attach. Nothing was sent.`);
    if (!(await mayAttach(file, session, confirm))) continue;
    const data = (await readFile(path)).toString("base64");
    // Providers tell text, images and PDFs apart by their bytes.
    files.set(path, {
      type: "file",
      source: { type: "base64", media_type: "application/octet-stream", data, filename: name },
    });
    note(`(attached ${name}, ${plural(size, "byte")})`);
  }
  return files.size > 0 ? [{ type: "text", text: entry }, ...files.values()] : entry;
}

async function find(names: readonly string[]): Promise<Mentioned | undefined> {
  for (const name of names) {
    const given = resolve(name.replace(/^~(?=[/\\])/, homedir));
    const path = await realpath(given).catch(() => null);
    const stats = path ? await stat(path) : null;
    if (path && stats?.isFile()) return { name, given, path, size: stats.size };
  }
  return undefined;
}

/** A mention may have come in pasted text, so it is judged as the model's `read_file` would be. */
async function mayAttach(
  { name, given, path }: Mentioned,
  session: Session,
  confirm: Confirm,
): Promise<boolean> {
  const refuse = (reason: string): false => {
    note(`(${name} is not attached. ${reason})`);
    return false;
  };
  const [{ runtime, conversationId }, userId] = [session, localUser()];
  const exclude = [...closedPaths(session.invocation), ...openStoreFiles()];
  if (await isExcluded(path, { workingDir: ".", exclude }))
    return refuse("It is excluded from the file tools.");

  const call = { name: "read_file", input: { path: relative(".", given) } };
  const verdict = await runtime.approvals.check({ call, conversationId, userId, trustClass: "guardian" });
  if (verdict.type === "refuse") return refuse(verdict.reason);
  const question = `Send ${path} to the model? [y/N] `;
  if (verdict.type === "ask") {
    const { approver, reason } = verdict;
    return approver && approver !== userId
      ? refuse(`It needs ${approver}'s approval.`)
      : confirm(`${reason} ${question}`);
  }
  const within = relative(".", path);
  const isOutsideOrHidden = isAbsolute(within) || within.split(sep).some((part) => part.startsWith("."));
  return !isOutsideOrHidden || confirm(question);
}
