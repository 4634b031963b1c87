import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { cacheOfSandboxed, GRANT_FILE, listPlugins, permissionsOf } from "@vellumai/loader";
import { bubblewrap, checkPermissions, type PermissionLists, ungranted } from "@vellumai/sandbox";
import { DEFAULT_NAMES } from "../../default-plugins.js";
import { readJson } from "../checked-json.js";
import { type Dependent, installDependencies } from "../install/dependencies.js";
import { download } from "../install/download.js";
import type { Invocation } from "../invocation.js";
import { Status, UsageError } from "../status.js";
import { confirmed } from "../terminal/confirm.js";
import { note, print, warn } from "../terminal/output.js";
import { openStore } from "../workspace/workspace.js";

const META_FILE = "install-meta.json";
const CONFIG_FILE = "config.json";
/** What the user and the plugin have made of it since it was added, which an update keeps. */
const STATE = ["data", CONFIG_FILE, ".disabled"];
const LABELS = { net: "connect to", read: "read", write: "read and change", env: "read the variable" };
const KINDS = Object.keys(LABELS) as (keyof PermissionLists)[];

type Flags = { yes?: boolean; trust?: boolean; name?: string };

export async function add(invocation: Invocation<Flags>, given: string): Promise<number | void> {
  const { flags, lifetime, workspace } = invocation;
  const { signal } = lifetime;
  const root = join(workspace.dir, "plugins");
  const sandbox = flags.trust ? undefined : bubblewrap();
  await sandbox?.wrap({ command: "true", args: [], cwd: "/", env: {} });
  await mkdir(root, { recursive: true, mode: 0o700 });
  const scratch = await mkdtemp(join(root, ".adding-"));
  lifetime.defer(() => rm(scratch, { recursive: true, force: true }));

  const files = join(scratch, "files");
  const source = await download(given, files, scratch, signal);
  for (const own of await readdir(files)) {
    const isReserved = [GRANT_FILE, META_FILE, "data", ".disabled"].includes(own.toLowerCase());
    if (isReserved) await rm(join(files, own), { recursive: true });
  }
  const manifest = await jsonIn<Dependent & { name?: string }>(files, "package.json");
  const name = checkName(
    flags.name ?? basename(String(manifest?.name ?? source)).replace(/^plugin-|\.(git|tgz)$/g, ""),
  );
  const dir = join(root, name);
  const earlier = await addedIn(dir);
  const { asked } = await permissionsOf(files);
  const granted = earlier?.addedFrom === source ? await jsonIn(dir, GRANT_FILE) : undefined;
  const kept = checkPermissions(granted, GRANT_FILE);
  const more = ungranted(asked, kept);

  if (earlier && earlier.addedFrom !== source)
    warn(`This replaces the ${name} from ${earlier.addedFrom}, and gets its data.`);
  note(
    sandbox ? describe(name, asked, granted ? more : undefined) : `${name} will run with all your rights.`,
    null,
  );
  const isKnown = sandbox && granted && Object.values(more).flat().length === 0;
  if (!isKnown && !(await confirmed(invocation, `Add ${name}?`))) return Status.failed;

  await installDependencies(manifest ?? {}, files, { scratch, sandbox, signal });
  // Never narrowed to a path in a folder that the plugin could write, which it may since have made a link.
  const grant = Object.fromEntries(KINDS.map((kind) => [kind, [...kept[kind], ...more[kind]]]));
  if (sandbox) await writeFile(join(files, GRANT_FILE), `${JSON.stringify(grant, null, 2)}\n`);
  const installedAt = earlier?.installedAt ?? new Date().toISOString();
  await writeFile(join(files, META_FILE), `${JSON.stringify({ installedAt, addedFrom: source }, null, 2)}\n`);
  if (existsSync(join(dir, CONFIG_FILE))) await cp(join(dir, CONFIG_FILE), join(files, CONFIG_FILE));
  await moveIn(await tried(files, scratch, name), dir);
  print(`${earlier ? "Updated" : "Added"} ${name}${sandbox ? ", in a sandbox" : ""}.`);
}

export async function remove(invocation: Invocation<Flags>, name: string): Promise<number | void> {
  const dir = join(invocation.workspace.dir, "plugins", checkName(name));
  if (!(await addedIn(dir))) throw new UsageError(`No plugin named "${name}" was added.`);
  if (!(await confirmed(invocation, `Remove ${name}, with its settings and its data?`))) return Status.failed;
  // The next plugin of that name would be given them.
  const { values } = await openStore(invocation);
  const deletions = (await values.scan(name, {})).map(({ key }) => ({ key, value: undefined }));
  await values.write(name, deletions);
  await rm(await setAside(dir), { recursive: true });
  print(`Removed ${name}.`);
}

function checkName(name: string): string {
  const isTaken =
    /^(default|workspace)-/i.test(name) || DEFAULT_NAMES.some((one) => one === name.toLowerCase());
  if (isTaken)
    throw new UsageError(`"${name}" is the name of a built-in plugin. Choose another with --name.`);
  if (/^[a-z\d][\w.-]{0,63}$/i.test(name)) return name;
  throw new UsageError(`"${name}" cannot name a plugin. Use letters, digits and hyphens, with --name.`);
}

/** Undefined if there is no such folder. One that was placed by hand is never replaced or removed. */
async function addedIn(dir: string): Promise<{ addedFrom?: string; installedAt?: string } | undefined> {
  const meta = await jsonIn<{ addedFrom?: string }>(dir, META_FILE);
  if (!existsSync(dir) || typeof meta?.addedFrom === "string") return meta;
  throw new UsageError(`${dir} was placed by hand, so it was left as it is.`);
}

function describe(name: string, asked: PermissionLists, more: PermissionLists | undefined): string {
  const lines = KINDS.flatMap((kind) =>
    asked[kind].map((item) => `  ${LABELS[kind]} ${item}${more?.[kind].includes(item) ? " (new)" : ""}`),
  );
  const wishes = lines.length > 0 ? `It also asks to:\n${lines.join("\n")}` : "It asks for nothing else.";
  const leak = asked.net.length > 0 ? "\nIt could send what it sees to those hosts." : "";
  return `${name} can read and change your conversations, and call your model. ${wishes}${leak}`;
}

/** Imports it in a workspace of its own, so that one which does not load replaces nothing. Gives its new place. */
async function tried(files: string, scratch: string, name: string): Promise<string> {
  const dir = join(scratch, "plugins", name);
  await mkdir(join(scratch, "plugins"));
  await rename(files, dir);
  const [found] = await listPlugins(scratch);
  const problems = found?.problems.map(({ file, message }) => `${file.replace(dir, name)}: ${message}`) ?? [];
  const errors = found?.problems.filter(({ severity }) => severity === "error") ?? [];
  // Settings can be written only once the plugin is in place.
  const needsSettings = errors.length > 0 && errors.every(({ file }) => file === join(dir, CONFIG_FILE));
  if (!needsSettings && (!found?.canStart || errors.length > 0)) {
    throw new Error([`${name} does not load as a plugin, so nothing was changed.`, ...problems].join("\n  "));
  }
  for (const problem of problems) warn(problem);
  if (needsSettings) warn(`It will not work until you mend ${join(scratch, "..", name, CONFIG_FILE)}.`);
  return dir;
}

async function moveIn(staged: string, dir: string): Promise<void> {
  const old = existsSync(dir) ? await setAside(dir) : undefined;
  await rename(staged, dir);
  if (!old) return;
  for (const kept of STATE.filter((name) => existsSync(join(old, name)))) {
    await rm(join(dir, kept), { recursive: true, force: true });
    await rename(join(old, kept), join(dir, kept));
  }
  await rm(old, { recursive: true });
}

/** In one step, since a folder that had lost only its grant would run with no sandbox. */
async function setAside(dir: string): Promise<string> {
  const aside = await mkdtemp(join(dir, "..", `.old-${basename(dir)}-`));
  await rename(dir, aside);
  await rm(cacheOfSandboxed(join(dir, "../.."), basename(dir)), { recursive: true, force: true });
  return aside;
}

async function jsonIn<Value>(dir: string, name: string): Promise<Value | undefined> {
  const file = join(dir, name);
  return existsSync(file) ? ((await readJson(file, name)) as Value) : undefined;
}
