/** Plugins' own folders. Nothing touches the disk, or loads `fs`, until a plugin asks for one. */
export class DataFolders {
  readonly #root: string | undefined;
  #temporary: string | undefined;

  constructor(root: string | undefined) {
    this.#root = root;
  }

  open(plugin: string, chosen: string | undefined): string {
    const { mkdirSync, mkdtempSync } = process.getBuiltinModule("node:fs");
    const { join } = process.getBuiltinModule("node:path");
    if (chosen === undefined && this.#root === undefined) {
      this.#temporary ??= mkdtempSync(join(process.getBuiltinModule("node:os").tmpdir(), "vellum-plugins-"));
    }
    const name = encodeURIComponent(plugin).replaceAll(".", "%2E");
    const folder = chosen ?? join(this.#root ?? (this.#temporary as string), name);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  }

  close(): void {
    if (this.#temporary) {
      process.getBuiltinModule("node:fs").rmSync(this.#temporary, { recursive: true, force: true });
    }
  }
}
