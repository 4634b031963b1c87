import type agentdox from "@vellumai/plugin-agentdox";
import type { Plugin } from "@vellumai/plugin-api";
import type mcp from "@vellumai/plugin-mcp";
import type memory from "@vellumai/plugin-memory";
import type permissions from "@vellumai/plugin-permissions";
import type recovery from "@vellumai/plugin-recovery";
import type { ScheduleOptions } from "@vellumai/plugin-schedule";
import type { SkillsOptions } from "@vellumai/plugin-skills";
import type toolError from "@vellumai/plugin-tool-error";
import type toolTruncate from "@vellumai/plugin-tool-truncate";
import type { WorkspaceOptions } from "@vellumai/plugin-workspace";
import { AgentError, type RuntimeOptions } from "@vellumai/runtime";
import { optionalPeer } from "./optional-peer.js";
import { namesServers, originsOf, pluginsWithSkills, skillPathsOf } from "./plugin-folders.js";
import { checkSandboxed, isReplaced } from "./replacements.js";
import { type ShellSandbox, withSandbox } from "./shell-sandbox.js";

/** The plugin's options, a plugin to take its place, `true` for on or `false` for off. */
export type DefaultSetting<Options> = Options | Plugin | boolean;

/** The default plugins, by name. */
export interface DefaultPlugins {
  /** On with a `workingDir`. */
  workspace?: DefaultSetting<WorkspaceOptions>;
  /** On with `mcpServers`, or a loaded plugin that names servers. */
  mcp?: DefaultSetting<Parameters<typeof mcp>[0]>;
  /** On with `skills`, or a loaded plugin that has some. */
  skills?: DefaultSetting<SkillsOptions>;
  memory?: DefaultSetting<Parameters<typeof memory>[0]>;
  /** Off until configured. */
  agentdox?: DefaultSetting<Parameters<typeof agentdox>[0]>;
  /** Off until configured. */
  schedule?: DefaultSetting<ScheduleOptions>;
  permissions?: DefaultSetting<Parameters<typeof permissions>[0]>;
  "tool-truncate"?: DefaultSetting<Parameters<typeof toolTruncate>[0]>;
  "tool-error"?: DefaultSetting<Parameters<typeof toolError>[0]>;
  recovery?: DefaultSetting<Parameters<typeof recovery>[0]>;
  /** Off until configured. It needs `@vellumai/plugin-otel`, an optional peer. */
  otel?: DefaultSetting<object>;
}

export interface DefaultPluginOptions extends Pick<RuntimeOptions, "plugins" | "workingDir"> {
  /** Configures, replaces or turns off default plugins. */
  defaults?: DefaultPlugins;
  /** MCP servers whose tools the agent gets. */
  mcpServers?: NonNullable<Parameters<typeof mcp>[0]>["mcpServers"];
  /** Folders of skills. */
  skills?: readonly string[];
  /** Confines the shell to the working directory, and to what an object grants. */
  sandbox?: boolean | ShellSandbox;
}

type DefaultName = keyof DefaultPlugins;

/** In chain order. Only those that are on get imported. */
const MODULES: Record<DefaultName, () => Promise<{ default: (options: never) => Plugin }>> = {
  workspace: () => import("@vellumai/plugin-workspace"),
  mcp: () => import("@vellumai/plugin-mcp"),
  skills: () => import("@vellumai/plugin-skills"),
  memory: () => import("@vellumai/plugin-memory"),
  agentdox: () => import("@vellumai/plugin-agentdox"),
  schedule: () => import("@vellumai/plugin-schedule"),
  permissions: () => import("@vellumai/plugin-permissions"),
  "tool-truncate": () => import("@vellumai/plugin-tool-truncate"),
  "tool-error": () => import("@vellumai/plugin-tool-error"),
  recovery: () => import("@vellumai/plugin-recovery"),
  otel: () => optionalPeer("@vellumai/plugin-otel", import("@vellumai/plugin-otel")),
};

export const DEFAULT_NAMES = Object.keys(MODULES) as DefaultName[];
export const OFF_UNTIL_CONFIGURED: readonly DefaultName[] = ["mcp", "agentdox", "schedule", "otel"];

/** Builds the defaults that are on, leaving out any that another plugin replaces by name. */
export async function defaultPlugins(options: DefaultPluginOptions): Promise<Plugin[]> {
  const { defaults = {}, plugins = [], mcpServers, skills = [], workingDir, sandbox = false } = options;
  checkSettings(defaults);
  if (!Array.isArray(plugins)) throw new AgentError("invalid_config", "`plugins` must be an array.");
  if (!Array.isArray(skills)) throw new AgentError("invalid_config", "`skills` must be an array of folders.");
  checkSandboxed(plugins, DEFAULT_NAMES);
  if (sandbox && (isReplaced("workspace", null, plugins) || isPlugin(defaults.workspace || true))) {
    throw new AgentError(
      "invalid_config",
      "`sandbox` confines the default workspace plugin, which was replaced.",
    );
  }
  const origins = originsOf(plugins);
  const [pluginFolders, pluginSkills] = [origins.filter(namesServers), pluginsWithSkills(plugins)];
  const isOnUnasked = (name: DefaultName): boolean => {
    if (name === "workspace") return workingDir !== undefined;
    if (name === "mcp") return mcpServers !== undefined || pluginFolders.length > 0;
    if (name === "skills") return skills.length + pluginSkills.length > 0;
    return !OFF_UNTIL_CONFIGURED.includes(name);
  };
  const { workingDir: root } = (defaults.workspace ?? {}) as WorkspaceOptions;
  const { folders = [] } = (defaults.skills ?? {}) as SkillsOptions;
  const allSkills = Array.isArray(folders) ? [...skills, ...folders] : undefined;
  const optionsOf = async (name: DefaultName, given: object): Promise<object> => {
    if (name === "workspace" && sandbox !== false) {
      const skillFolders = [...(allSkills ?? []), ...(await skillPathsOf(pluginSkills))];
      return withSandbox(given, sandbox, skillFolders);
    }
    if (name === "mcp") return { mcpServers, pluginFolders, ...given };
    if (name === "skills" && allSkills) return { plugins: pluginSkills, ...given, folders: allSkills };
    // A path rule must mean the file that the tool will open.
    if (name === "permissions") return { workingDir: root, ...given };
    return given;
  };

  const built = DEFAULT_NAMES.map(async (name): Promise<Plugin[]> => {
    const setting = defaults[name] ?? isOnUnasked(name);
    if (setting === false || isReplaced(name, setting, plugins)) return [];
    if (isPlugin(setting)) return [setting];
    const plugin = await build(name, await optionsOf(name, setting === true ? {} : setting));
    // An attachment must be saved as the embedder's redactors leave it.
    return [name === "workspace" ? { ...plugin, order: "last" } : plugin];
  });
  return (await Promise.all(built)).flat();
}

async function build(name: DefaultName, options: object): Promise<Plugin> {
  const { default: factory } = await MODULES[name]();
  try {
    return factory(options as never);
  } catch (cause) {
    throw new AgentError("invalid_config", (cause as Error).message, { cause });
  }
}

function checkSettings(defaults: DefaultPlugins): void {
  if (!isObject(defaults)) throw new AgentError("invalid_config", "`defaults` must be an object.");
  for (const [name, setting] of Object.entries(defaults)) {
    if (!Object.hasOwn(MODULES, name)) {
      const message = `There is no default plugin "${name}". There are: ${DEFAULT_NAMES.join(", ")}.`;
      throw new AgentError("invalid_config", message);
    }
    if (setting !== undefined && typeof setting !== "boolean" && !isObject(setting)) {
      throw new AgentError("invalid_config", `defaults.${name} must be options, a plugin, true or false.`);
    }
  }
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isPlugin(setting: true | object): setting is Plugin {
  return (
    setting !== true && "name" in setting && ["hooks", "tools", "instrument"].some((key) => key in setting)
  );
}
