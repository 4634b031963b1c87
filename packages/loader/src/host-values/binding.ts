import type {
  Completion,
  Host,
  InitContext,
  LLMCallSite,
  Message,
  ModelProfileInfo,
  PluginHooks,
  ToolSpec,
} from "@vellumai/plugin-api";
import { withMethods } from "../methods.js";
import * as pure from "./pure.js";

interface Provider {
  readonly name: string;
  sendMessage(messages: Message[], options?: SendOptions): Promise<Completion>;
}

interface SendOptions {
  systemPrompt?: string | null;
  tools?: readonly ToolSpec[];
  config?: { callSite?: LLMCallSite; overrideProfile?: string; max_tokens?: number; temperature?: number };
  signal?: AbortSignal;
}

/** Ties the module-level functions that one load of a plugin imports to the runtime that started it. */
export class HostBinding {
  #hosts: Host[] = [];
  #running = 0;

  /** What the plugin's files get for `@vellumai/plugin-api`. */
  readonly values = Object.freeze({
    ...pure,
    getModelProfiles: (): ModelProfileInfo[] => [...this.#host.profiles],
    doesSupportVision: (profile: string | ModelProfileInfo): boolean => {
      const name = typeof profile === "string" ? profile : profile.key;
      const { profiles } = this.#host;
      const found = profiles.find(({ key }) => key === name) ?? profiles.find(({ model }) => model === name);
      return found?.supportsVision ?? false;
    },
    getConfiguredProvider: async (callSite: LLMCallSite, options?: { overrideProfile?: string }) =>
      providerFor(this.#host, callSite, options?.overrideProfile),
  });

  /** The same hooks, with the functions bound from the start of `init` to the end of `shutdown`. */
  around(hooks: PluginHooks = {}): PluginHooks {
    return {
      ...withMethods(hooks),
      init: async (context) => {
        this.#hosts.push(context.host);
        this.#running++;
        createStorageDir(context);
        try {
          return await hooks.init?.(context);
        } catch (error) {
          this.#release();
          throw error;
        }
      },
      shutdown: async (context) => {
        try {
          return await hooks.shutdown?.(context);
        } finally {
          this.#release();
        }
      },
    };
  }

  #release(): void {
    if (--this.#running === 0) this.#hosts = [];
  }

  get #host(): Host {
    const [host, second] = this.#hosts;
    if (!host) throw new Error("The plugin is not running. Call this from a hook or a tool, not on import.");
    if (second) throw new Error("Two runtimes share this plugin. Call loadPlugins once for each of them.");
    return host;
  }
}

/** Some plugins work out the path themselves, and count on the folder being there. Reading it makes it. */
function createStorageDir(context: InitContext): void {
  try {
    void context.pluginStorageDir;
  } catch {
    // A plugin in a read-only folder fails only if it wants to store something.
  }
}

function providerFor(host: Host, callSite: LLMCallSite, profileKey?: string): Provider | null {
  const profile = host.profiles.find(({ key, isActive }) => (profileKey ? key === profileKey : isActive));
  if (!profile) return null;
  return {
    name: profile.key,
    sendMessage: (messages, { systemPrompt, tools, config = {}, signal } = {}) =>
      host.callModel({
        callSite: config.callSite ?? callSite,
        modelProfile: config.overrideProfile ?? profile.key,
        messages,
        systemPrompt,
        tools,
        signal,
        settings: {
          ...(config.max_tokens !== undefined && { maxOutputTokens: config.max_tokens }),
          ...(config.temperature !== undefined && { temperature: config.temperature }),
        },
      }),
  };
}
