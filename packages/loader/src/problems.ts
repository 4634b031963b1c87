/** Something wrong with one file of one plugin. */
export interface LoadProblem {
  readonly plugin: string;
  /** An absolute path. */
  readonly file: string;
  readonly message: string;
  /** An error cost the plugin a part of itself. It stops a critical plugin, and a reload. */
  readonly severity: "error" | "warning";
}

/** Collects one plugin's problems. */
export class Problems {
  readonly all: LoadProblem[] = [];

  constructor(private readonly plugin: string) {}

  get errors(): LoadProblem[] {
    return this.all.filter(({ severity }) => severity === "error");
  }

  warn(file: string, message: string): void {
    this.all.push({ plugin: this.plugin, file, message, severity: "warning" });
  }

  fail(file: string, message: string): void {
    this.all.push({ plugin: this.plugin, file, message, severity: "error" });
  }

  /** Gives the work's result, or undefined after recording what it threw. */
  async attempt<T>(file: string, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      this.fail(file, describeError(error));
      return undefined;
    }
  }
}

/** On one line, without the list of importers that Node adds. */
export function describeError(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/\nRequire stack:[\s\S]*/, "").replace(/\s*\n\s*/g, " ");
}
