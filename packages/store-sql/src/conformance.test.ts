import { storeChecks, tenantStoreChecks } from "@vellumai/testing";
import { describe, test } from "vitest";
import { describeWith, tempFile, tempSchema } from "./databases.fixture.js";
import { postgresStore, sqliteStore } from "./index.js";

const checks = [...storeChecks, ...tenantStoreChecks];

describe("A tenant's part of a SQLite store", () => {
  for (const check of storeChecks) test(check.name, () => check.run(sqliteStore(tempFile()).tenant("north")));
});

describe("SQLite", () => {
  for (const check of checks) test(check.name, () => check.run(sqliteStore(tempFile())));
});

describeWith("TEST_DATABASE_URL", "Postgres", () => {
  for (const check of checks) test(check.name, async () => check.run(postgresStore(await tempSchema())));
});
