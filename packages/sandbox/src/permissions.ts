import type { Permissions } from "@vellumai/plugin-api";
import { AgentError } from "@vellumai/runtime";
import * as z from "zod/mini";
import { coversHost, HOST_PATTERN } from "./hosts.js";
import { absolute, isWithin, real } from "./paths.js";

export type PermissionLists = Required<Permissions>;

const list = (pattern: RegExp, rule: string): z.ZodMiniType<string[], string[] | undefined> =>
  z._default(z.array(z.string(rule).check(z.regex(pattern, rule)), "must be a list"), []);
const paths = list(/^(~$|~?\/)[^*\p{C}]*$/u, "must be a path that starts with / or ~/, and no pattern");
const schema = z.strictObject(
  {
    net: list(HOST_PATTERN, 'must be a host, such as "example.com", "*.example.com" or "localhost:8080"'),
    read: paths,
    write: paths,
    env: list(/^[A-Za-z_]\w*$/, "must be the name of a variable"),
  },
  'must be an object with only "net", "read", "write" and "env"',
);

/** Fills in the empty lists. Throws `invalid_config`, in words that start with `subject`. */
export function checkPermissions(given: unknown, subject: string): PermissionLists {
  const { data, error } = schema.safeParse(given ?? {});
  if (data) return data;
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  throw new AgentError("invalid_config", `${[subject, ...path].join(".")} ${message}.`);
}

/** What is both asked for and granted. Paths are compared by where they really lead. */
export function intersection(asked: PermissionLists, granted: PermissionLists): PermissionLists {
  const [left, right] = [withoutNested(asked), withoutNested(granted)];
  const common = (kind: keyof Permissions): string[] => {
    const [ofLeft, ofRight] = [coveredBy(left, kind), coveredBy(right, kind)];
    return [...new Set([...left[kind].filter(ofRight), ...right[kind].filter(ofLeft)])];
  };
  return { net: common("net"), read: common("read"), write: common("write"), env: common("env") };
}

/** What is asked for and not wholly granted. */
export function ungranted(asked: PermissionLists, granted: PermissionLists): PermissionLists {
  const rest = (kind: keyof Permissions): string[] =>
    asked[kind].filter((item) => !coveredBy(granted, kind)(item));
  return { net: rest("net"), read: rest("read"), write: rest("write"), env: rest("env") };
}

function coveredBy(lists: PermissionLists, kind: keyof Permissions): (item: string) => boolean {
  if (kind === "env") return (name) => lists.env.includes(name);
  if (kind === "net") return (host) => lists.net.some((pattern) => coversHost(pattern, host));
  const folders = [...lists[kind], ...lists.write].map((path) => real(absolute(path)));
  return (path) => folders.some((folder) => isWithin(folder, real(absolute(path))));
}

/** A path in a writable folder adds nothing, and could have been made a link to anywhere. */
function withoutNested(lists: PermissionLists): PermissionLists {
  const [read, write] = [lists.read.map(absolute), lists.write.map(absolute)];
  const isOuter = (path: string): boolean => !write.some((other) => other !== path && isWithin(other, path));
  return { ...lists, read: read.filter(isOuter), write: write.filter(isOuter) };
}
