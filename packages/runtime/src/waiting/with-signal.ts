interface SignalSource {
  readonly signal: AbortSignal;
}

/**
 * The base of what providers and tools are handed. `signal` is made when first read, yet is an own
 * property, so that spreading keeps it. A getter in an object literal would cost several times as much.
 */
export class WithSignal {
  declare readonly signal: AbortSignal;
  readonly #source: SignalSource;

  static readonly #property: PropertyDescriptor = {
    enumerable: true,
    configurable: true,
    get(this: WithSignal): AbortSignal {
      return this.#source.signal;
    },
  };

  constructor(source: SignalSource) {
    this.#source = source;
    Object.defineProperty(this, "signal", WithSignal.#property);
  }
}
