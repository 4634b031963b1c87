export { type BubblewrapOptions, bubblewrap } from "./bubblewrap.js";
export { checkUrl } from "./hosts.js";
export { checkPermissions, intersection, type PermissionLists, ungranted } from "./permissions.js";
