import { type Attributes, SpanKind } from "@opentelemetry/api";
import type { Operation, OperationOutcome, RunScope, Usage } from "@vellumai/plugin-api";

export interface SpanDescription {
  name: string;
  kind?: SpanKind;
  attributes: Attributes;
}

/** Where the conventions' name for a vendor is not the usual one. */
const PROVIDER_NAMES = new Map([
  ["amazon-bedrock", "aws.bedrock"],
  ["azure", "azure.ai.openai"],
  ["google", "gcp.gen_ai"],
  ["google-vertex", "gcp.vertex_ai"],
  ["mistral", "mistral_ai"],
  ["moonshotai", "moonshot_ai"],
  ["openai-responses", "openai"],
  ["xai", "x_ai"],
]);

/** A span under the GenAI conventions, with no content. Undefined for a type of operation added later. */
export function describe(operation: Operation, agentName: string | undefined): SpanDescription | undefined {
  const tenantId = "tenantId" in operation ? operation.tenantId : operation.scope?.tenantId;
  const ids = { ...idsOf(operation.scope), "vellum.tenant.id": tenantId ?? undefined };
  switch (operation.type) {
    case "run":
      return genAi("invoke_agent", agentName, {
        ...ids,
        "gen_ai.agent.name": agentName,
        "vellum.call_site": operation.callSite ?? undefined,
        "vellum.run.resumed": operation.isResumed,
      });
    case "model": {
      const { settings } = operation.request;
      const span = genAi("chat", operation.model, {
        ...ids,
        "gen_ai.provider.name": PROVIDER_NAMES.get(operation.provider) ?? operation.provider,
        "gen_ai.request.model": operation.model,
        "gen_ai.request.temperature": settings.temperature,
        "gen_ai.request.max_tokens": settings.maxOutputTokens,
        "vellum.call_site": operation.callSite ?? undefined,
        "vellum.profile": operation.profile,
        "vellum.attempt": operation.attempt,
      });
      return { ...span, kind: SpanKind.CLIENT };
    }
    case "tool":
      return genAi("execute_tool", operation.call.name, {
        ...ids,
        "gen_ai.tool.name": operation.call.name,
        "gen_ai.tool.type": "function",
        "gen_ai.tool.call.id": operation.call.id,
        "vellum.attempt": operation.attempt,
      });
    case "hook": {
      const { plugin, hook, toolUseId } = operation;
      const own = { "vellum.plugin": plugin, "vellum.hook": hook, "gen_ai.tool.call.id": toolUseId };
      return { name: `${hook} ${plugin}`, attributes: { ...ids, ...own } };
    }
  }
}

export function outcomeAttributes({ type }: Operation, outcome: OperationOutcome): Attributes {
  const { status, error, stopReason, changes, usage } = outcome;
  return {
    // A run's usage has names of its own, so that summing `gen_ai.usage` counts each token once.
    ...usageAttributes(type === "model" ? "gen_ai.usage" : "vellum.turn.usage", usage),
    // The conventions have no name for cost.
    [type === "model" ? "vellum.usage.cost_usd" : "vellum.turn.usage.cost_usd"]: usage?.costUsd,
    "vellum.usage.estimated": usage?.isEstimated,
    "vellum.stopped_by": error?.plugin,
    "gen_ai.response.model": outcome.model,
    "gen_ai.response.finish_reasons": stopReason ? [stopReason] : undefined,
    "error.type": status === "error" ? (error?.kind ?? error?.code ?? `${type}_error`) : undefined,
    "vellum.cancelled": status === "cancelled" || undefined,
    "vellum.exit_reason": outcome.exitReason,
    "vellum.hook.changed": changes?.length ? changes.map(({ field }) => field) : undefined,
  };
}

function genAi(operationName: string, subject: string | undefined, attributes: Attributes): SpanDescription {
  return {
    name: subject ? `${operationName} ${subject}` : operationName,
    attributes: { "gen_ai.operation.name": operationName, ...attributes },
  };
}

function idsOf(scope: RunScope | null): Attributes {
  return {
    "gen_ai.conversation.id": scope?.conversationId,
    "vellum.turn.id": scope?.turnId,
    "vellum.run.id": scope?.runId,
    "vellum.parent_run.id": scope?.parentRunId ?? undefined,
  };
}

function usageAttributes(prefix: string, usage: Usage | undefined): Attributes {
  return {
    [`${prefix}.input_tokens`]: usage?.inputTokens,
    [`${prefix}.output_tokens`]: usage?.outputTokens,
    [`${prefix}.cache_read.input_tokens`]: usage?.cacheReadTokens,
    [`${prefix}.cache_write.input_tokens`]: usage?.cacheWriteTokens,
  };
}
