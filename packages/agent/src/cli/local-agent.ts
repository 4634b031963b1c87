import { existsSync } from "node:fs";
import type { Cluster } from "@vellumai/cluster";
import type { JsonObject, Plugin } from "@vellumai/plugin-api";
import type { McpPlugin } from "@vellumai/plugin-mcp";
import tape, { type Recorder, recorder } from "@vellumai/plugin-tape";
import type { Runtime, Store } from "@vellumai/runtime";
import { type AgentOptions, createAgent } from "../create-agent.js";
import { optionalPeer } from "../optional-peer.js";
import type { GlobalFlags, Invocation } from "./invocation.js";
import { UsageError } from "./status.js";
import { surroundings } from "./surroundings.js";
import { terminalLogger } from "./terminal/logger.js";
import { note, warn } from "./terminal/output.js";
import { configuredModels, howToConfigure, toProfiles } from "./workspace/models.js";
import { pluginsFor, watch } from "./workspace/plugins.js";
import { localUser } from "./workspace/workspace.js";

const SYSTEM_PROMPT =
  "You are an assistant in a terminal. Your tools work in the user's working directory. Be brief and accurate.";

export interface LocalAgent {
  /** Sends as the local user, and notes on each new conversation the directory in which it began. */
  readonly runtime: Runtime;
  readonly inspector: Recorder;
  readonly mcp: McpPlugin | undefined;
  /** True if its turns run on a cluster's workers. */
  readonly usesWorkers: boolean;
}

export interface StartOptions extends Pick<AgentOptions, "dispatch"> {
  readonly store: Store;
  readonly keepDiffs?: boolean;
}

/** Starts the agent that the workspace and the flags describe. */
export async function startAgent(
  invocation: Invocation,
  { keepDiffs = false, ...options }: StartOptions,
): Promise<LocalAgent> {
  const { flags, lifetime, workspace } = invocation;
  const { systemPrompt = SYSTEM_PROMPT, limits } = workspace.config;
  const models = configuredModels(invocation);
  if (models.size === 0) throw new UsageError(howToConfigure(workspace));

  const here = process.cwd();
  const directoryOf = (metadata: JsonObject): string => directoryIn(metadata) ?? here;
  const inspector = recorder({ keepDiffs });
  const profiles = await toProfiles(models);
  const { defaults, plugins, mcp } = await pluginsFor(invocation);
  const starting = createAgent({
    ...options,
    logger: terminalLogger(),
    pluginDataDir: workspace.pluginDataDir,
    profiles,
    systemPrompt,
    limits,
    workingDir: ({ metadata }) => directoryOf(metadata),
    sandbox: workspace.config.sandbox || flags.sandbox,
    defaults,
    plugins: [inspector, ...tapeFor(flags), surroundings(directoryOf), ...plugins],
  });
  const runtime = await lifetime.unlessStopped(starting);
  lifetime.defer(() => runtime.close());
  // The workspace plugin's hook guards only excluded files.
  const running = runtime.plugins.list().filter(({ name, problem }) => name !== "workspace" && !problem);
  if (!running.some(({ hooks }) => hooks.includes("pre-tool-use"))) {
    warn("The permissions plugin is off and no other gate is loaded, so every tool runs without asking.");
  }
  if (flags.watch) lifetime.defer(await watch(runtime, workspace));
  // Another machine may run a dispatched turn, so it runs in its worker's directory.
  const local = asLocalUser(runtime, options.dispatch ? {} : { workingDir: here });
  return { runtime: local, inspector, mcp, usesWorkers: options.dispatch !== undefined };
}

/** Starts the agent where a conversation began, so that the paths in its calls keep their meaning. */
export async function startAgentFor(
  invocation: Invocation,
  store: Store,
  conversationId: string | undefined,
): Promise<LocalAgent> {
  const { database } = invocation.workspace;
  const conversation = conversationId === undefined ? null : await store.conversations.get(conversationId);
  const dir = conversation && directoryIn(conversation.metadata);
  if (conversation && !dir && database) {
    const cluster = await join(invocation, database);
    const agent = await startAgent(invocation, cluster.runtimeOptions);
    await cluster.serve(agent.runtime);
    invocation.lifetime.defer(() => cluster.stop({ graceMs: 0 }));
    note("(a worker runs this conversation)");
    return agent;
  }
  if (dir && dir !== process.cwd()) {
    if (!existsSync(dir)) {
      throw new UsageError(`Conversation ${conversationId} works in ${dir}, which is gone. Create it again.`);
    }
    process.chdir(dir);
    note(`(working in ${dir}, where this conversation began)`);
  }
  return startAgent(invocation, { store });
}

/** Joins the cluster on that database for as long as the command runs. */
export async function join({ lifetime }: Invocation, url: string): Promise<Cluster> {
  const { joinCluster } = await optionalPeer("@vellumai/cluster", import("@vellumai/cluster"));
  const cluster = await lifetime.unlessStopped(joinCluster({ url, logger: terminalLogger() }));
  lifetime.defer(() => cluster.stop({ graceMs: 0 }));
  return cluster;
}

function tapeFor({ record: file }: GlobalFlags): Plugin[] {
  if (file === undefined) return [];
  try {
    return [tape({ file })];
  } catch (cause) {
    throw new UsageError(`--record: ${(cause as Error).message}`, { cause });
  }
}

export function directoryIn({ workingDir }: JsonObject = {}): string | undefined {
  return typeof workingDir === "string" ? workingDir : undefined;
}

function asLocalUser(runtime: Runtime, metadata: JsonObject): Runtime {
  const owned = <Options extends { metadata?: JsonObject }>(options?: Options): Options =>
    ({ userId: localUser(), ...options, metadata: { ...options?.metadata, ...metadata } }) as never;
  return {
    ...runtime,
    send: (options) => runtime.send({ ...owned(options), trustClass: "guardian" }),
    conversations: {
      ...runtime.conversations,
      create: (options) => runtime.conversations.create(owned(options)),
    },
  };
}
