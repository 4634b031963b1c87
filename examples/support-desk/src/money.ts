export const EXPRESS_PICKUP_CENTS = 900;

export function dollars(cents: number): string {
  return (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" });
}
