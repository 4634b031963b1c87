/**
 * The numbers by falling score, then by falling `ties`, and then the highest first. It sorts only as far as it
 * is read, and reorders its input.
 */
export function* bestFirst(
  numbers: number[],
  scores: ArrayLike<number>,
  ties: ArrayLike<number> = scores,
): Generator<number> {
  const beats = (a: number, b: number): boolean =>
    ((scores[a] as number) - (scores[b] as number) || (ties[a] as number) - (ties[b] as number) || a - b) > 0;
  function sink(number: number, from: number, size: number): void {
    let place = from;
    for (let child = 2 * place + 1; child < size; child = 2 * place + 1) {
      if (child + 1 < size && beats(numbers[child + 1] as number, numbers[child] as number)) child++;
      if (!beats(numbers[child] as number, number)) break;
      numbers[place] = numbers[child] as number;
      place = child;
    }
    numbers[place] = number;
  }
  for (let i = (numbers.length >> 1) - 1; i >= 0; i--) sink(numbers[i] as number, i, numbers.length);
  for (let size = numbers.length - 1; size >= 0; size--) {
    yield numbers[0] as number;
    sink(numbers[size] as number, 0, size);
  }
}
