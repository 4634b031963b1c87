import { hash } from "node:crypto";
import type { RuntimeOptions } from "../api/options.js";
import type { Engine } from "../engine.js";
import { AgentError } from "../errors/errors.js";

/** A function decides for itself. Of a path, each tenant gets a folder within, which is made if the path was given. */
export function workingDirOf(
  given: RuntimeOptions["workingDir"],
  tenantId: string | null,
): Engine["workingDir"] {
  if (typeof given === "function") return given;
  const folder = tenantFolder(given ?? process.cwd(), tenantId);
  if (tenantId === null) return () => folder;
  const { existsSync, lstatSync, mkdirSync } = process.getBuiltinModule("node:fs");
  const paths = [process.getBuiltinModule("node:path").dirname(folder), folder];
  let isWanted = given !== undefined;
  return () => {
    // Until `.tenants` exists, a sandboxed command can make it, with a link to where others can read.
    const link = paths.find((path) => existsSync(path) && lstatSync(path).isSymbolicLink());
    if (link)
      throw new AgentError("invalid_config", `${link} is a link, so no tenant can work in it. Remove it.`);
    if (isWanted) mkdirSync(folder, { recursive: true });
    isWanted = false;
    return folder;
  };
}

/** An id that is not a plain name, or that a file system could take for another, is replaced by its digest. */
function tenantFolder(parent: string, tenantId: string | null): string {
  if (tenantId === null) return parent;
  const name = /^[a-z0-9][a-z0-9_-]{0,63}$/.test(tenantId)
    ? tenantId
    : `_${hash("sha256", tenantId).slice(0, 32)}`;
  return process.getBuiltinModule("node:path").join(parent, ".tenants", name);
}

/** Plugins' own folders. Nothing touches the disk, or loads `fs`, until a plugin asks for one. */
export class DataFolders {
  #temporary: string | undefined;

  constructor(private readonly root: string | undefined) {}

  open(plugin: string, chosen: string | undefined, tenantId: string | null): string {
    const { mkdirSync, mkdtempSync } = process.getBuiltinModule("node:fs");
    const { join } = process.getBuiltinModule("node:path");
    if (chosen === undefined && this.root === undefined) {
      this.#temporary ??= mkdtempSync(join(process.getBuiltinModule("node:os").tmpdir(), "vellum-plugins-"));
    }
    const name = encodeURIComponent(plugin).replaceAll(".", "%2E");
    const folder = tenantFolder(chosen ?? join(this.root ?? (this.#temporary as string), name), tenantId);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  }

  close(): void {
    if (!this.#temporary) return;
    process.getBuiltinModule("node:fs").rmSync(this.#temporary, { recursive: true, force: true });
  }
}
