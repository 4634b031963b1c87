import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

type Order = { id: string; userId: string; item: string; cents: number };

const ORDERS: Order[] = [
  { id: "N-1", userId: "north-customer-1", item: "copper kettle", cents: 4900 },
  { id: "N-2", userId: "north-customer-2", item: "walnut stool", cents: 12_000 },
  { id: "S-1", userId: "south-customer-1", item: "linen apron", cents: 2500 },
];

/** Stands in for the systems that a real desk already has: sign-in, orders, payments and a carrier. */
export class Shop {
  readonly #refundsFile: string;

  constructor(refundsFile: string) {
    this.#refundsFile = refundsFile;
  }

  /** A real desk verifies a session here. In this one, the bearer token is simply the user's id. */
  signIn({ headers }: Request): { userId: string; tenant?: string } | undefined {
    const [, userId, tenant] =
      /^Bearer ((north|south)-[\w-]+)$/.exec(headers.get("authorization") ?? "") ?? [];
    return userId ? { userId, tenant } : undefined;
  }

  isManager(userId: string | undefined): boolean {
    return userId?.endsWith("-manager") === true;
  }

  ordersOf(userId: string | null): Order[] {
    return ORDERS.filter((order) => order.userId === userId);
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
