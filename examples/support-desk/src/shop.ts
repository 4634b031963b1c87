export interface Account {
  readonly userId: string;
  readonly tenant: string;
  readonly role: "customer" | "manager";
}

export interface Order {
  readonly id: string;
  readonly userId: string;
  readonly item: string;
  readonly cents: number;
  /** The idempotency key of the call that refunded it. */
  refundedBy?: string;
}

/** Stands in for the systems that a real desk already has: sign-in, orders and payments. */
export class Shop {
  readonly accounts: readonly Account[] = [
    { userId: "north-customer-1", tenant: "north", role: "customer" },
    { userId: "north-customer-2", tenant: "north", role: "customer" },
    { userId: "north-manager", tenant: "north", role: "manager" },
    { userId: "south-customer-1", tenant: "south", role: "customer" },
    { userId: "south-manager", tenant: "south", role: "manager" },
  ];

  readonly orders: readonly Order[] = [
    { id: "N-1", userId: "north-customer-1", item: "copper kettle", cents: 4900 },
    { id: "N-2", userId: "north-customer-2", item: "walnut stool", cents: 12_000 },
    { id: "S-1", userId: "south-customer-1", item: "linen apron", cents: 2500 },
  ];

  /** A real desk verifies a session here. In this one, the bearer token is simply the user's id. */
  signIn(request: Request): Account | undefined {
    return this.accounts.find(({ userId }) => request.headers.get("authorization") === `Bearer ${userId}`);
  }

  ordersOf(userId: string | null): Order[] {
    return this.orders.filter((order) => order.userId === userId);
  }

  /** Pays once, however often it is called. False if an earlier call paid under another key. */
  refund(order: Order, idempotencyKey: string): boolean {
    order.refundedBy ??= idempotencyKey;
    return order.refundedBy === idempotencyKey;
  }
}
