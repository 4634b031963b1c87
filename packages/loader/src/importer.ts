import { randomUUID } from "node:crypto";
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { init, parse } from "es-module-lexer";
import type { Jiti, ModuleCache } from "jiti";
import { type Compile, compile, loadJiti } from "./compiler.js";
import { packageDir, stepsWithin } from "./files.js";
import { API_PACKAGE, installedDir } from "./installed.js";
import { readText } from "./text.js";

const IMPORT_TIMEOUT_MS = 10_000;
/** Changes with what the compiler adds to a file, which jiti's own key leaves out. */
const CACHE_VERSION = "5";
/** Babel needs 250 MB and several seconds for each megabyte, so a larger bundle is left to Node. */
const MAX_COMPILED_CHARS = 1_500_000;
const SUPPLIED_IMPORT = /(from|import|require)\s*\(?["'](zod|@vellumai\/plugin-api)["'/]/;
const nativeCache = createRequire(import.meta.url).cache;
// Now, so that the variables which it reads are not taken for a plugin's.
const { createJiti } = loadJiti();

export interface ImporterOptions {
  /** Without one nothing is cached: jiti's own choice is a folder that other users can write. */
  readonly cacheDir?: string;
  /** The file whose `paths` apply. */
  readonly tsconfig?: string;
  /** Asked before this process loads a compiler of its own. */
  readonly shared?: Compile;
}

/**
 * One load of one plugin's files. They share their modules with each other and with no other load, so a
 * reload sees every edit and two runtimes share no state. Installed dependencies are left to Node.
 */
export class Importer {
  readonly #id = randomUUID();
  readonly #dir: string;
  readonly #jiti: Jiti;
  readonly #modules: ModuleCache = {};
  readonly #hostValues: object;
  #usesHostValues = false;

  constructor(dir: string, hostValues: object, { cacheDir, tsconfig, shared }: ImporterOptions = {}) {
    this.#dir = realpathSync(dir);
    this.#hostValues = hostValues;
    const manifest = join(this.#dir, "package.json");
    const supply = (): object => {
      this.#usesHostValues = true;
      return hostValues;
    };
    this.#jiti = createJiti(manifest, {
      fsCache: cacheDir ? join(cacheDir, CACHE_VERSION) : false,
      moduleCache: false,
      tsconfigPaths: tsconfig ?? false,
      // jiti's interop remembers each export's first value, which breaks `export let`. Babel's does not.
      interopDefault: false,
      transform(given) {
        const isUtf16 = given.source.includes("\0") && given.filename;
        const source = isUtf16 ? readText(isUtf16) : given.source;
        const options = { ...given, source, interopDefault: !given.async };
        return { code: shared?.(options) ?? compile(options) };
      },
      virtualModules: Object.defineProperty({}, API_PACKAGE, { get: supply }),
      alias: packageDir("zod", manifest) ? {} : { zod: installedDir("zod") },
      nativeModules: ["zod"],
    });
    this.#forgetNative();
  }

  /** The file that the package's `exports` or `main` names. */
  entryOf(specifier: string): string {
    return this.#jiti.resolve(specifier, { conditions: ["node", "import"] } as object);
  }

  async importDefault(path: string): Promise<unknown> {
    return (await this.importAll(path)).default;
  }

  async importAll(path: string): Promise<Record<string, unknown>> {
    const file = realpathSync(path);
    const known = new Set(Object.keys(this.#modules));
    const knownData = new Set(Object.keys(nativeCache));
    const added = (): string[] => Object.keys(this.#modules).filter((other) => !known.has(other));
    await init();
    try {
      const exported = this.#modules[file]?.exports ?? (await inTime(this.#evaluate(file, readText(file))));
      for (const other of added()) this.#refuseUnsuppliedValues(other);
      // jiti and Node take any bytes for UTF-8. Reading these again refuses those that are not.
      const data = Object.keys(nativeCache).filter(
        (other) => other.endsWith(".json") && !knownData.has(other),
      );
      for (const other of [...added(), ...data]) if (this.#isOwn(other)) readText(other);
      return exported;
    } catch (error) {
      // Otherwise the next file to import a broken helper would get its half-made exports.
      for (const other of added()) delete this.#modules[other];
      this.#forgetNative();
      throw error;
    }
  }

  #forgetNative(): void {
    for (const file of Object.keys(nativeCache)) if (this.#isOwn(file)) delete nativeCache[file];
  }

  #isOwn(file: string): boolean {
    return stepsWithin(this.#dir, file)?.includes("node_modules") === false;
  }

  #evaluate(filename: string, source: string): Promise<{ default?: unknown }> {
    const isCommonJs = /\.c?js$/.test(filename) && !parse(source)[3];
    const options = { filename, cache: this.#cache, async: !isCommonJs, forceTranspile: true };
    const isNative =
      source.length > MAX_COMPILED_CHARS && /js$/.test(filename) && !SUPPLIED_IMPORT.test(source);
    if (isNative && !isCommonJs) return import(`${pathToFileURL(filename)}?${this.#id}`);
    const exported = isNative ? createRequire(filename)(filename) : this.#jiti.evalModule(source, options);
    const needsDefault = isCommonJs && Object.isExtensible(exported) && !("default" in exported);
    return needsDefault ? Object.defineProperty(exported, "default", { value: exported }) : exported;
  }

  /** jiti hands plain JavaScript to Node, which never forgets a module. Posing as cached prevents that. */
  readonly #cache: ModuleCache = new Proxy(this.#modules, {
    get: (modules, file: string) => {
      if (modules[file] || !/\.[cm]?js$/.test(file) || !this.#isOwn(file)) return modules[file];
      const evaluate = (): unknown => this.#evaluate(file, readText(file));
      return Object.defineProperty({}, "exports", { get: evaluate });
    },
  });

  /** Reads the compiled code, where the names that were only types are gone. */
  #refuseUnsuppliedValues(filename: string): void {
    if (!this.#usesHostValues) return;
    const source = readText(filename);
    if (!source.includes(API_PACKAGE)) return;
    const code = this.#jiti.transform({ filename, source, ts: /ts$/.test(filename), async: true });
    for (const [, name = ""] of code.matchAll(/\b_pluginApi\d*\.(\w+)/g)) {
      if (!(name in this.#hostValues)) {
        throw new Error(
          `${filename} imports "${name}" from ${API_PACKAGE}, which this runtime does not supply.`,
        );
      }
    }
  }
}

async function inTime<T>(work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    const expire = (): void =>
      reject(new Error(`Importing it took over ${IMPORT_TIMEOUT_MS / 1000} seconds.`));
    timer = setTimeout(expire, IMPORT_TIMEOUT_MS);
  });
  return Promise.race([work, deadline]).finally(() => clearTimeout(timer));
}
