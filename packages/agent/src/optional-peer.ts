import { AgentError } from "@vellumai/runtime";

/** Awaits the import of a package that is not installed with this one, and says so if it is missing. */
export async function optionalPeer<Module>(name: string, importing: Promise<Module>): Promise<Module> {
  try {
    return await importing;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw cause;
    const message = `This needs ${name} and its peers installed beside @vellumai/agent. ${(cause as Error).message}`;
    throw new AgentError("invalid_config", message, { cause });
  }
}
