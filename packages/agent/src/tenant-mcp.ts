import type { Permissions, Sandbox } from "@vellumai/plugin-api";
import type { McpOptions, McpPlugin } from "@vellumai/plugin-mcp";
import { AgentError, openStoreFiles } from "@vellumai/runtime";

const MAX_SERVERS = 64;

/** What the operator grants a tenant's servers. `net` is any public host by default. */
export interface TenantMcpOptions extends Omit<Permissions, "env">, Pick<McpOptions, "redirectUrl"> {
  /** Lets them be programs, which run in this, or with `true` in bubblewrap. */
  readonly sandbox?: boolean | Sandbox;
}

/** A plugin for `tenantPlugins`, from settings that the tenant wrote. They get no variable of this process. */
export async function tenantMcp(
  mcpServers: McpOptions["mcpServers"],
  { sandbox = false, redirectUrl, ...given }: TenantMcpOptions = {},
): Promise<McpPlugin> {
  if (Object.keys(mcpServers ?? {}).length > MAX_SERVERS) {
    throw new AgentError("invalid_config", `A tenant may have at most ${MAX_SERVERS} MCP servers.`);
  }
  const [{ default: mcp }, { bubblewrap, checkPermissions, checkUrl }] = await Promise.all([
    import("@vellumai/plugin-mcp"),
    import("@vellumai/sandbox"),
  ]);
  const { net, read, write } = checkPermissions({ ...given, net: given.net ?? ["*"] }, "tenantMcp");
  const using = sandbox === true ? bubblewrap() : sandbox;
  return mcp({
    name: "tenant-mcp",
    mcpServers,
    redirectUrl,
    confinement: {
      env: {},
      checkUrl: (url) => checkUrl(url, net),
      async wrap({ command, args, cwd, env }) {
        if (!using)
          throw new Error("a tenant's server may be a program only if the operator gives it a sandbox");
        const inside = {
          cwd: cwd === "." ? "/tmp" : cwd,
          env: { PATH: "/usr/local/bin:/usr/bin:/bin", HOME: "/tmp", ...env },
        };
        return using.wrap({ command, args, ...inside, net, read, write, hide: openStoreFiles() });
      },
    },
  });
}
