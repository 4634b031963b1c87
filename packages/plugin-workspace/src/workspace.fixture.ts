import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { ToolContext, ToolExecutionResult } from "@vellumai/plugin-api";
import { expect, onTestFinished } from "vitest";
import { type WorkspaceOptions, workspace } from "./index.js";

type Result = ToolExecutionResult & { content: string };

/** A temporary project, with a folder `outside` beside it, and the tools to use on it. */
export function project(files: Record<string, string | Buffer> = {}, options: WorkspaceOptions = {}) {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), "workspace-")));
  onTestFinished(() => rmSync(parent, { recursive: true, force: true }));
  const dir = join(parent, "project");
  const at = (path: string) => join(dir, path);
  const put = (path: string, content: string | Buffer) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  };
  mkdirSync(dir);
  put("../outside/secret.txt", "outside secret\n");
  for (const [path, content] of Object.entries(files)) put(path, content);

  const { tools = [] } = workspace(options);
  const values = new Map();
  const store = {
    get: async (key) => values.get(key),
    write: async (batch) => batch.every((entry) => values.set(entry.key, entry)),
  };
  const run = {
    gateData: [],
    host: { store, storeFiles: async () => [] },
    scope: { conversationId: "c", runId: "r" },
  };
  const call = async (name: string, input: Record<string, unknown>, context: Partial<ToolContext> = {}) => {
    const defaults = { ...run, workingDir: dir, signal: new AbortController().signal, onOutput() {} };
    const tool = tools.find((one) => one.name === name);
    const output = await tool?.execute?.(input, { ...defaults, ...context } as ToolContext);
    return (typeof output === "string" ? { content: output } : output) as Result;
  };
  return {
    dir,
    at,
    /** Replaces a file that the model is taken never to have seen. */
    put: (path: string, content: string | Buffer) => {
      values.clear();
      put(path, content);
    },
    call,
    bytes: (path: string) => readFileSync(at(path)),
    text: async (name: string, input: Record<string, unknown> = {}) => (await call(name, input)).content,
  };
}

/** Ways in which one text is saved. */
export const savedAs: Record<string, (text: string) => Buffer> = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a byte-order mark": (text) => Buffer.from(`\ufeff${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  CR: (text) => Buffer.from(text.replaceAll("\n", "\r")),
  "UTF-16LE with CRLF": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

export function refusal(pattern: RegExp) {
  return { isError: true, content: expect.stringMatching(pattern) };
}
