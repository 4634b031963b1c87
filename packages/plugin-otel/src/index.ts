import { type Attributes, context, SpanStatusCode, type TracerProvider, trace } from "@opentelemetry/api";
import type { HookName, Operation, OperationOutcome, Plugin } from "@vellumai/plugin-api";
import { contentAttributes } from "./content.js";
import { describe, outcomeAttributes } from "./conventions.js";

export interface OtelOptions {
  /** The global one by default. */
  tracerProvider?: TracerProvider;
  /** Names the agent in the spans of its runs. */
  agentName?: string;
  /** Whether each hook gets a span: true. */
  hooks?: boolean;
  /** Records prompts, tool arguments and providers' error messages. False by default. */
  captureContent?: boolean;
  /** More attributes for an operation's span, such as a value from `scope.context`. */
  attributes?: (operation: Operation) => Attributes | undefined;
}

const TYPES: Record<string, string> = {
  tracerProvider: "object",
  agentName: "string",
  hooks: "boolean",
  captureContent: "boolean",
  attributes: "function",
};

const STREAMING_HOOKS: ReadonlySet<HookName> = new Set(["model-text", "tool-output"]);

/** Traces runs, model attempts, tools and hooks. Spans made inside one of them become its children. */
export default function otel(options: OtelOptions = {}): Plugin {
  for (const [name, value] of Object.entries(options)) {
    if (!TYPES[name]) throw new TypeError(`otel: "${name}" is not an option.`);
    if (value === null || (value !== undefined && typeof value !== TYPES[name])) {
      throw new TypeError(`otel: "${name}" must be of type ${TYPES[name]}.`);
    }
  }
  const { tracerProvider, agentName, hooks = true, captureContent = false, attributes } = options;
  const tracer = (tracerProvider ?? trace).getTracer("@vellumai/plugin-otel");

  async function instrument(operation: Operation, next: () => Promise<OperationOutcome>): Promise<unknown> {
    const description = operation.type === "hook" && !hooks ? undefined : describe(operation, agentName);
    if (!description) return next();

    // A hook that streams runs hundreds of times for one reply, so only a failure gets a span.
    const early = operation.type === "hook" && STREAMING_HOOKS.has(operation.hook) ? await next() : undefined;
    if (early && early.status !== "error") return;

    const span = tracer.startSpan(description.name, description);
    const finished = early ?? context.with(trace.setSpan(context.active(), span), next);
    try {
      if (span.isRecording()) {
        span.setAttributes({
          ...(captureContent && contentAttributes(operation)),
          ...attributes?.(operation),
        });
      }
    } finally {
      // Even if `attributes` threw, the span lasts as long as its work.
      const outcome = await finished;
      span.setAttributes(outcomeAttributes(operation, outcome));
      if (outcome.status === "error") {
        // The error of a tool or hook can quote text that no redactor has seen yet.
        const message = captureContent && operation.type === "model" ? outcome.error?.message : undefined;
        span.setStatus({ code: SpanStatusCode.ERROR, message });
      }
      span.end();
    }
  }

  return { name: "otel", instrument };
}
