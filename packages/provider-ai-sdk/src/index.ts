import type { LanguageModelV3 } from "@ai-sdk/provider";
import { toProviderError, withVendorRules } from "@vellumai/provider-kit";
import type { Provider } from "@vellumai/runtime";
import { dialectOf, hostOf } from "./dialect.js";
import { modelHeaders, rawFailure } from "./errors.js";
import { type AiSdkModel, type AiSdkOptions, checkArguments } from "./options.js";
import { readReply } from "./reply.js";
import { requestBuilder } from "./request.js";

export type { AiSdkModel, AiSdkOptions, ServerTool } from "./options.js";
export { type AiSdkTool, fromAiSdkTools } from "./tools.js";

/** Any V3 or V4 language model of the AI SDK, as a provider. It calls the model's `doStream` directly. */
export function fromAiSdk(model: AiSdkModel, options: AiSdkOptions = {}): Provider {
  checkArguments(model, options);
  const dialect = dialectOf(model, options);
  const name = options.name ?? hostOf(dialect);
  const buildRequest = requestBuilder(dialect, options);
  // The code is typed as V3; `dialect.isV4` marks the few places where V4 differs.
  const streaming = model as LanguageModelV3;

  const provider: Provider = {
    name,
    model: model.modelId,
    vendor: hostOf(dialect),
    cachesForAnHour: options.cache === "1h",
    async sendMessage(messages, call) {
      const request = buildRequest(messages, call);
      try {
        const { stream } = await streaming.doStream(request);
        return await readReply(stream, model.modelId, dialect, call.onEvent);
      } catch (thrown) {
        call.signal.throwIfAborted();
        const headers = [await modelHeaders(model), options.headers];
        throw toProviderError(rawFailure(thrown), { name, model: model.modelId, headers });
      }
    },
  };
  return withVendorRules(provider, dialect.rules.changes, dialect);
}
