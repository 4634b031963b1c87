import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { SandboxRequest } from "@vellumai/plugin-api";
import { absolute, isWithin, real } from "./paths.js";

type Access = "read" | "write" | "hide";

const PROGRAMS = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "include"];
/** What programs need of /etc. The rest may hold secrets, which root could read. */
const SETTINGS =
  `alternatives ld.so.cache ld.so.conf ld.so.conf.d passwd group hosts nsswitch.conf localtime os-release
  fonts ssl/certs ssl/cert.pem ssl/openssl.cnf ca-certificates pki/ca-trust pki/tls/certs`.split(/\s+/);

/** Not the whole of /usr, since images keep applications and their data in /usr/src. */
function systemPaths(): string[] {
  const prefix = dirname(dirname(process.execPath));
  const node = existsSync(join(prefix, "include/node")) ? [join(prefix, "bin"), join(prefix, "lib")] : [];
  return [
    ...["/usr", "/usr/local", "/"].flatMap((folder) =>
      PROGRAMS.map((name) => join(/* turbopackIgnore: true */ folder, name)),
    ),
    ...SETTINGS.map((name) => join("/etc", name)),
    ...node,
    process.execPath,
  ];
}

/** Bubblewrap's arguments for a file system that holds only what the request names, and an empty /tmp. The deepest path decides. */
export function mountsFor({ read = [], write = [], hide = [] }: Pick<SandboxRequest, Access>): string[] {
  const asked: Record<Access, readonly string[]> = { read: [...systemPaths(), ...read], write, hide };
  const wanted = Object.entries(asked).flatMap(([access, paths]) =>
    paths.map((path) => ({
      access: access as Access,
      spelled: absolute(path),
      path: (access === "hide" ? toHide : real)(absolute(path)),
    })),
  );
  // A path in a writable folder is open already, and a program may have made it a link to anywhere.
  const spelledAccess = new Map(wanted.map(({ spelled, access }) => [spelled, access]));
  const trusted = wanted.filter(
    ({ access, spelled }) => access === "hide" || around(spelled, spelledAccess) !== "write",
  );
  for (const { access, path } of trusted)
    if (access === "write" && !existsSync(path)) mkdirSync(path, { recursive: true });
  const present = trusted.filter(({ path }) => existsSync(path));
  const opened = present.flatMap(({ access, spelled, path }) => (access === "hide" ? [] : [spelled, path]));

  const mounted = new Map<string, Access>();
  const [args, sealed] = [["--tmpfs", "/tmp"], [] as string[]];
  const mount = (path: string, access: Access): void => {
    mounted.set(path, access);
    if (access !== "hide") args.push(access === "write" ? "--bind" : "--ro-bind", path, path);
    // Without `bigint`, a look at a pipe or socket stops Node from resolving the links in modules' paths.
    else if (!statSync(path, { bigint: true }).isDirectory()) args.push("--ro-bind", "/dev/null", path);
    else {
      // Unless it must be crossed, it cannot be searched, or git would take its files for deleted.
      const isCrossed = opened.some((other) => isWithin(path, other));
      args.push("--perms", isCrossed ? "0755" : "0444", "--tmpfs", path);
      sealed.push("--remount-ro", path);
    }
  };
  const byPath = new Map(present.map(({ path, access }) => [path, access]));
  const readOnly = new Set(read.map(absolute).filter((path) => byPath.get(path) === "hide"));
  for (const path of readOnly) byPath.set(path, "read");
  for (const [path, access] of [...byPath].sort(([a], [b]) => a.length - b.length)) {
    const outer = around(path, mounted) ?? "hide";
    if (outer === access || (outer === "write" && access === "read" && !readOnly.has(path))) continue;
    // A mount point cannot be renamed, so this keeps a hidden path from being moved out from under its rule.
    if (outer === "write") for (const folder of foldersDownTo(path, mounted)) mount(folder, "write");
    mount(path, access);
  }
  const links = new Map<string, string>();
  for (const { spelled, path, access } of present) {
    const isShown = spelled === path || (around(spelled, mounted) ?? "hide") !== "hide";
    const isLinked = [...links.keys()].some((link) => isWithin(link, spelled));
    if (access !== "hide" && !isShown && !isLinked) links.set(spelled, path);
  }
  return [...args, ...[...links].flatMap(([link, path]) => ["--symlink", path, link]), ...sealed];
}

/** A folder that cannot be searched is hidden whole, since its owner could open it again. */
function toHide(path: string): string {
  try {
    return real(path);
  } catch {
    return toHide(dirname(path));
  }
}

/** The access of the nearest folder above the path that has one. */
function around(path: string, known: ReadonlyMap<string, Access>): Access | undefined {
  const parent = dirname(path);
  return parent === path ? undefined : (known.get(parent) ?? around(parent, known));
}

/** The folders between the nearest mount and the path, from the top. */
function foldersDownTo(path: string, mounted: ReadonlyMap<string, Access>): string[] {
  const parent = dirname(path);
  return mounted.has(parent) ? [] : [...foldersDownTo(parent, mounted), parent];
}
