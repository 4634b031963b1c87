/** Something wrong with one file of one plugin. */
export interface LoadProblem {
  readonly plugin: string;
  /** An absolute path. */
  readonly file: string;
  readonly message: string;
}

/** Collects one plugin's problems. */
export class Problems {
  readonly all: LoadProblem[] = [];
  /** Those that cost the plugin a part of itself. They stop a critical plugin, and a reload. */
  readonly errors: LoadProblem[] = [];

  constructor(private readonly plugin: string) {}

  warn(file: string, message: string): void {
    this.all.push({ plugin: this.plugin, file, message });
  }

  fail(file: string, message: string): void {
    this.warn(file, message);
    this.errors.push({ plugin: this.plugin, file, message });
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
