// Seeded small talk. As in real chat, a few words are everywhere and most are rare, which decides what recall costs.
import { times } from "../measure.mjs";

const list = (text) => text.split(/,\s*/);

const PARTS = {
  who: list(`I, we, my sister, my neighbour, our landlord, the plumber, my manager, a friend from college, the vet,
    my grandfather, the twins, our coach, the librarian, my dentist, a colleague, the caretaker, my cousin`),
  did: list(`bought, repaired, borrowed, painted, ordered, returned, found, sold, cleaned, measured, photographed,
    lost, collected, insured, delivered, replaced, packed, rented, sketched, inherited, tested, wrapped, donated,
    assembled, polished, reserved, hid, weighed, labelled, recommended, dropped, swapped, restored, ignored`),
  kind: list(`new, old, blue, cheap, heavy, tiny, wooden, spare, broken, favourite, second-hand, folding, electric,
    striped, waterproof, antique, noisy, enormous, handmade, rusty, yellow, portable, fragile, leather, woollen`),
  thing:
    list(`bicycle, kettle, camera, tent, piano, ladder, sofa, laptop, canoe, telescope, wardrobe, lawnmower,
    violin, printer, suitcase, mirror, greenhouse, helmet, blanket, radio, bookcase, lantern, wheelbarrow, drum,
    aquarium, hammock, typewriter, compass, saddle, teapot, projector, mattress, trampoline, chessboard, anorak,
    barbecue, microscope, rucksack, doorbell, loom, scooter, sundial, birdcage, freezer, easel, trumpet, kite,
    sledge, carpet, thermostat, beehive, pushchair, globe, toolbox, wetsuit, accordion, chandelier, tripod`),
  where: list(`at home, at work, in town, at the market, near the harbour, in the garage, at the allotment,
    behind the station, in Lisbon, at the school fair, on the ferry, in Glasgow, at the auction, by the canal,
    in the attic, at the campsite, outside the bakery, in Kyoto, at the clinic, on the roof, in Nairobi`),
  when: list(`yesterday, today, last week, this morning, on Friday, over the weekend, in March, before the wedding,
    after the storm, two years ago, during the holidays, on my birthday, in October, just before the exam`),
  aside:
    list(`That was a relief., Thanks for asking!, It took far longer than I expected., What do you think?,
    I am still not sure it was worth the money., Everyone seemed really pleased., How has your week been?,
    We should talk about it properly some time., It reminded me of being a child., I would do it again.,
    Nobody warned us about the paperwork., The weather did not help at all., I keep meaning to write it down.`),
};

const SAYINGS = [
  "{when} {who} {did} a {kind} {thing} {where}. {aside}",
  "{aside} {who} {did} the {thing} {when}, and then {who} {did} a {kind} {thing} {where}.",
  "Did I mention that {who} {did} the {kind} {thing} {where} {when}? {aside} {aside}",
];
const QUESTIONS = [
  "When was it that {who} {did} the {thing}?",
  "What happened to the {kind} {thing} {where}?",
  "Remind me who {did} a {thing} {when}.",
];

function fill(patterns, seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) >>> 0;
  const skewed = (items) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return items[Math.floor((state / 2 ** 32) ** 2 * items.length)];
  };
  return patterns[seed % patterns.length].replace(/{(\w+)}/g, (_, part) => skewed(PARTS[part]));
}

export const saying = (seed) => fill(SAYINGS, seed);
export const question = (seed) => fill(QUESTIONS, seed);
export const paragraph = (seed, sayings) => times(sayings, (index) => saying(seed * 100 + index)).join(" ");
