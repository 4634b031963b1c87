/** Runs the tasks of each lane one at a time, in the order given. An empty lane takes no memory. */
export class Lanes {
  readonly #tails = new Map<string, Promise<void>>();

  run<Result>(lane: string, task: () => Promise<Result>): Promise<Result> {
    const result = this.#tails.get(lane)?.then(task) ?? task();
    const leave = (): void => {
      if (this.#tails.get(lane) === tail) this.#tails.delete(lane);
    };
    const tail = result.then(leave, leave);
    this.#tails.set(lane, tail);
    return result;
  }
}
