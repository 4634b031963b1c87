/** What a word says of its sentence, as bit flags. They are stored, and older values may have 2, 8 or 32 set. */
export const Trait = { time: 1, number: 4, question: 16, english: 64 } as const;

const words = (list: string): string[] => list.trim().split(/\s+/);

export const MONTHS: readonly string[] = words(
  "january february march april may june july august september october november december",
);

/** Grammar, and the pieces that apostrophes leave. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  words(`
  a about above after again against all also am an and any are aren as at be because been before being below
  between both but by can cannot could couldn d did didn do does doesn doing don done down during each either
  else ever few for from further had hadn has hasn have haven having he her here hers herself him himself his
  how i if in into is isn it its itself just ll m many may me might mine more most much must my myself neither
  no nor not of off on once only onto or other our ours ourselves out over own re s same shall she should
  shouldn so some such t than that the their theirs them themselves then there these they this those though
  through to too under until up upon us ve very was wasn we were weren what when where whether which while who
  whom whose why will with within without would wouldn yet you your yours yourself yourselves
  hello hey hi oh ok okay please thank thanks yeah yes
  al como con cual de del el en es la las lo los mi mis para por que se su un una y
  au ce des du est et il je le les ma mes mon ne pas pour quel quelle qui sur une
  das dem den der ein eine ich ist mein meine mit nicht und von wie zu`),
);

/** Words that are common in English and in no other language that is stemmed. */
export const ONLY_ENGLISH: ReadonlySet<string> = new Set(
  words(`the and my you your what when where who how which that this with it have did does they she from about
  please thanks`),
);

/** Words that fit any subject. They count in a search, but for little. */
export const VAGUE_WORDS: readonly string[] = words(`
  anything ask bad best better call come describe everything explain get give go good great happen help kind
  know let like likely look lot make mean mention need nice now one put really recall remember remind say see
  something sort suggest sure take talk tell thing think try type use want way well`);

const TRAIT_WORDS: readonly [number, readonly string[]][] = [
  [
    Trait.time,
    words(`ago yesterday today tonight tomorrow last next recently since week weeks weekend weekends month months
    year years monday tuesday wednesday thursday friday saturday sunday`),
  ],
  [Trait.time, MONTHS.filter((month) => month !== "may")],
  [Trait.number, words("two three four five six seven eight nine ten twice first second third dozen")],
];

export const WORD_TRAITS: ReadonlyMap<string, number> = new Map(
  TRAIT_WORDS.flatMap(([trait, list]) => list.map((word) => [word, trait] as const)),
);

function byForm(table: string): ReadonlyMap<string, string> {
  return new Map(
    words(table).flatMap((row) => {
      const [base = "", ...forms] = row.split(":");
      return forms.map((form) => [form, base] as const);
    }),
  );
}

/** Past forms that no stemmer can undo. */
export const IRREGULAR_VERBS = byForm(`
  become:became begin:began:begun bend:bent bite:bitten blow:blew:blown break:broke:broken bring:brought
  build:built burn:burnt buy:bought catch:caught choose:chose:chosen come:came deal:dealt dig:dug
  draw:drew:drawn dream:dreamt drink:drank:drunk drive:drove:driven eat:ate:eaten fall:fell:fallen feed:fed
  feel:felt fight:fought find:found fly:flew:flown forget:forgot:forgotten forgive:forgave:forgiven
  freeze:froze:frozen get:got:gotten give:gave:given go:went:gone grow:grew:grown hang:hung hear:heard
  hide:hid:hidden hold:held keep:kept know:knew:known lead:led learn:learnt leave:left lend:lent lose:lost
  make:made mean:meant meet:met overcome:overcame pay:paid ride:rode:ridden ring:rang:rung run:ran say:said
  see:saw:seen seek:sought sell:sold send:sent shake:shook:shaken shoot:shot show:shown sing:sang:sung
  sink:sank:sunk sit:sat sleep:slept speak:spoke:spoken spend:spent stand:stood steal:stole:stolen stick:stuck
  strike:struck swim:swam:swum take:took:taken teach:taught tear:tore:torn tell:told think:thought
  throw:threw:thrown understand:understood wake:woke:woken wear:wore:worn win:won write:wrote:written`);

/** Irregular plurals, British spellings and everyday short forms. */
export const VARIANTS = byForm(`
  child:children:kid:kids man:men woman:women person:people foot:feet tooth:teeth mouse:mice wife:wives
  knife:knives shelf:shelves mother:mom:mum:moms:mommy father:dad:dads:daddy grandmother:grandma:granny
  grandfather:grandpa:granddad favorite:favourite:favourites:fave:fav color:colour:colours flavor:flavour
  neighbor:neighbour:neighbours center:centre theater:theatre gray:grey program:programme
  photo:photograph:photographs:picture:pictures:pic:pics movie:film:films bike:bicycle:bicycles
  television:tv phone:telephone allergy:allergic`);
