import {
  type AutocompleteProvider,
  CombinedAutocompleteProvider,
  type SlashCommand,
} from "@earendil-works/pi-tui";
import { printable } from "./printable.js";

/** Completes commands as they are typed, and on Tab a path, with or without an `@`. */
export function completion(commands: readonly SlashCommand[]): AutocompleteProvider {
  // `/resume` may change the directory.
  const library = (): CombinedAutocompleteProvider =>
    new CombinedAutocompleteProvider([...commands], process.cwd());
  return {
    async getSuggestions(lines, ...cursor) {
      // The library would look for `@` paths with the program `fd`, which few people have.
      const plain = lines.map((line) => line.replace(/(?<=^|\s)@/g, " "));
      const isPath = plain[cursor[0]] !== lines[cursor[0]];
      const found = isPath && !cursor[2].force ? null : await library().getSuggestions(plain, ...cursor);
      const items = found?.items.filter(({ value }) => printable(value) === value) ?? [];
      return found && items.length > 0 ? { ...found, items } : null;
    },
    applyCompletion: (...choice) => library().applyCompletion(...choice),
  };
}
