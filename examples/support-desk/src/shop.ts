import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Each tenant has its own users, so "customer-1" is a different person in each shop. */
type Customer = { tenantId: string | null; userId: string | null };
type Order = Customer & { id: string; item: string; cents: number };

const ORDERS: Order[] = [
  { id: "N-1", tenantId: "north", userId: "customer-1", item: "copper kettle", cents: 4900 },
  { id: "N-2", tenantId: "north", userId: "customer-2", item: "walnut stool", cents: 12_000 },
  { id: "S-1", tenantId: "south", userId: "customer-1", item: "linen apron", cents: 2500 },
];

/** Stands in for the systems that a real desk already has: sign-in, orders, payments and a carrier. */
export class Shop {
  readonly #refundsFile: string;

  constructor(refundsFile: string) {
    this.#refundsFile = refundsFile;
  }

  /** A real desk verifies a session here. In this one, the bearer token is simply `TENANT-USER`. */
  signIn({ headers }: Request): { tenantId: string; userId: string } | undefined {
    const [, tenantId, userId] =
      /^Bearer (north|south)-([\w-]+)$/.exec(headers.get("authorization") ?? "") ?? [];
    return tenantId && userId ? { tenantId, userId } : undefined;
  }

  isManager(userId: string | undefined): boolean {
    return userId === "manager";
  }

  ordersOf({ tenantId, userId }: Customer): Order[] {
    return ORDERS.filter((order) => order.tenantId === tenantId && order.userId === userId);
  }

  /** By order id. */
  refunds(): Record<string, { key: string; cents: number }> {
    return existsSync(this.#refundsFile) ? JSON.parse(readFileSync(this.#refundsFile, "utf8")) : {};
  }

  /** An order is refunded once. A repeat with the same key succeeds, and pays nothing more. */
  refund(orderId: string, cents: number, key: string): boolean {
    const refunds = { [orderId]: { key, cents }, ...this.refunds() };
    writeFileSync(`${this.#refundsFile}.new`, JSON.stringify(refunds), { flush: true });
    renameSync(`${this.#refundsFile}.new`, this.#refundsFile);
    return refunds[orderId]?.key === key;
  }

  async askCarrier(): Promise<string> {
    return sleep(3000, "It arrives tomorrow.");
  }
}
