export { type CopyProgress, copyStore } from "./offline/copy.js";
export { moveToTenants, type TenantOf } from "./offline/move.js";
export { type PostgresStoreOptions, postgresStore } from "./postgres/store.js";
export { type SqliteStoreOptions, sqliteStore } from "./sqlite/store.js";
