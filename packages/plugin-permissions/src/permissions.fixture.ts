import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { PreToolUseContext, RiskLevel } from "@vellumai/plugin-api";
import { onTestFinished } from "vitest";
import { type PermissionsOptions, permissions } from "./index.js";

/** An empty project folder, inside a temporary folder of its own. */
export function projectDir(name = "project") {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), "permissions-")));
  onTestFinished(() => rmSync(parent, { recursive: true, force: true }));
  mkdirSync(join(parent, name));
  return join(parent, name);
}

export function contextFor(name: string, input: object, riskLevel: RiskLevel, workingDir: string) {
  const tool = { name, plugin: null, riskLevel, category: null, readOnly: false };
  const [call, decision] = [{ id: "1", name, input }, { type: "approve" }];
  const host = { store: { get: async () => undefined } };
  const context = { host, conversationId: "c", approval: null, workingDir, riskLevel, tool, call, decision };
  return context as unknown as PreToolUseContext;
}

/** Gives the type of the gate's decision on a medium-risk call, with nothing remembered. */
export function decider(options: PermissionsOptions, workingDir = tmpdir()) {
  const { hooks } = permissions(options);
  return async (input: object, name = "tool") => {
    const context = contextFor(name, input, "medium", workingDir);
    const returned = await hooks?.["pre-tool-use"]?.(context);
    return (returned?.decision ?? context.decision).type;
  };
}
