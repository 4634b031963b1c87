import type { Plugin, ToolDefinition } from "@vellumai/plugin-api";
import workspace from "@vellumai/plugin-workspace";
import { createRuntime, type Store, type TurnResult } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { expect, onTestFinished } from "vitest";
import permissions, { type PermissionsOptions } from "./index.js";
import { projectDir } from "./permissions.fixture.js";

const mail: ToolDefinition = { name: "mail", input_schema: { type: "object" }, execute: () => "Sent." };

/** A runtime whose model makes the one call that it is told to. */
export async function agent(
  options: PermissionsOptions,
  more: { gate?: Plugin; store?: Store; dir?: string; plugin?: Plugin } = {},
) {
  const { gate, store, dir = projectDir(), plugin = permissions(options) } = more;
  let next: ReturnType<typeof toolCall> | undefined;
  let output = "";
  const provider = scriptedProvider(() => {
    const reply = next ?? "Done.";
    next = undefined;
    return reply;
  });
  const warnings: string[] = [];
  const warn = (_: unknown, message: string) => void warnings.push(message);
  const logger = { debug() {}, info() {}, warn, error: warn, child: () => logger };
  const runtime = await createRuntime({
    profiles: { main: { provider, maxInputTokens: 200_000 } },
    tools: [mail],
    plugins: [plugin, workspace(), ...(gate ? [gate] : [])],
    workingDir: dir,
    store,
    logger,
  });
  onTestFinished(() => runtime.close());
  runtime.subscribe((event) => {
    if (event.type === "tool_result") output = event.result.content;
  });
  let pending: TurnResult["approvals"] = [];
  const outcome = ({ approvals, error }: TurnResult) => {
    expect(error).toBeUndefined();
    pending = approvals;
    return approvals[0] ? `Asks: ${approvals[0].scope}` : output;
  };
  return {
    dir,
    runtime,
    warnings,
    call: async (name: string, input: Record<string, unknown>, conversationId = "c", more = {}) => {
      next = toolCall(name, input);
      return outcome(await runtime.send({ conversationId, prompt: "Go.", ...more }).result);
    },
    answer: async (remember: boolean, approve = true) =>
      outcome(await runtime.approvals.resolve(pending[0]?.id ?? "", { approve, remember }).result),
  };
}
