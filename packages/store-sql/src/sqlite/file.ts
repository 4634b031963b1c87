import { chmodSync, mkdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { incompatible } from "../sql/migrate.js";
import { type Database, driver, isNotDatabase } from "./driver.js";

/** "Vell", in the file's header. */
export const APPLICATION_ID = 0x56656c6c;

/**
 * Makes the file if there is none, and refuses one that is not ours. An existing file is read only through
 * SQLite, because closing any other descriptor of it would drop this process's locks.
 */
export function claimFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  const stats = statSync(path);
  if (!stats.isFile()) throw incompatible(`${path} is not a file. Give the path of a database file.`);
  if (stats.size > 0 && isForeign(driver.open(`${pathToFileURL(path)}?immutable=1`))) {
    throw incompatible(`${path} is not a Vellum agent store. Give another path.`);
  }
}

/** The database and the files that SQLite keeps beside it, which is where a link leads and not where it lies. */
export function filesOf(path: string): string[] {
  const real = realpathSync.native(path);
  return ["", "-wal", "-shm", "-journal"].map((suffix) => real + suffix);
}

/** SQLite gives the `-wal` and `-shm` files that it makes later the database's own permissions. */
export function restrictToOwner(path: string): void {
  for (const file of filesOf(path)) {
    const stats = statSync(/* turbopackIgnore: true */ file, { throwIfNoEntry: false });
    if (stats && stats.mode & 0o077 && stats.uid === process.getuid?.()) chmodSync(file, stats.mode & 0o700);
  }
}

/** An immutable connection takes no lock and replays no journal, so it leaves no trace. */
function isForeign(db: Database): boolean {
  try {
    const { application_id: id } = db.prepare("pragma application_id").get() as { application_id: number };
    return id !== APPLICATION_ID;
  } catch (error) {
    // Anything else may be another process's write, half done. The real connection will judge.
    return isNotDatabase(error);
  } finally {
    db.close();
  }
}
