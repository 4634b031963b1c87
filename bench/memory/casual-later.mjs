// Model-written and model-labelled, in the notation of casual.mjs. No weight was fitted to their questions.
import { chat } from "./casual.mjs";

const FLATMATES = chat(
  "former flatmates",
  `
Ines: u up / cant sleep
Tom: yeah just got in / last orders ran late and i had to change two kegs #tjob
Ines: grim / tips ok at least?
Tom: 40 quid / why cant u sleep
Ines: the twins are teething #ikids / both at once / obviously
Tom: of course they are
Ines: send help
Tom: sending thoughts

Tom: guess who finally did the 42k #trace / 4h11 / cant do stairs
Ines: WHAT / congrats!! / where
Tom: rotterdam / flat as a pancake thank god
Ines: proud of u / i managed twenty lengths this morning and felt like an olympian #isport
Tom: that counts
Ines: it does not but ty

Ines: ok so the landlord is selling
Tom: nooo / what now
Ines: we signed for a place in Braga #imove / keys on the 1st / its got a lemon tree
Tom: jealous / im still on the narrowboat #thome / the stove went out again
Ines: romantic tho
Tom: damp is what it is
Ines: lol

Tom: what do i get my nan / shes 90 on sunday #tnan
Ines: photo book? / they love those
Tom: ooh good / hows work
Ines: three root canals before lunch #ijob / my wrist is dead
Tom: dont say those words to me
Ines: when did u last floss
Tom: gtg

Ines: have u started anything good
Tom: halfway thru Severance #tshow / no spoilers
Ines: oh its so good / im just rereading Agatha Christie in the bath #iread
Tom: classic
Ines: also Mochi knocked a glass off the table and just purred at me #ipet
Tom: icon

Tom: spent the night in a&e
Ines: ?? / are u ok
Tom: came off the bike on some ice / collarbone snapped clean #tinjury / sling for 6 wks
Ines: oh tom / do u need anything
Tom: someone to open jars
Ines: id bring a chicken pie but u havent touched meat since uni #tdiet
Tom: mushroom works

Ines: look what i made / first bowl that didnt collapse on the wheel #ihobby
Tom: thats actually nice / the glaze!
Ines: right?? / hows the shoulder
Tom: itchy / bored / been doing duolingo / 50 day streak, ich bin ein genius #tlang
Ines: sehr gut
Tom: see i understood that

Tom: so i met someone
Ines: GO ON
Tom: Priya / shes a vet / third date friday #tdate
Ines: eeee / ok dont do the magic trick
Tom: too late
Ines: btw we booked Madeira for easter #itrip / first flight with the babies, pray for us
Tom: pray for the other passengers

Ines: had to pull over today / the zigzag lights again then the pounding head #ihealth
Tom: ugh thats the third this month / see someone
Ines: i will i will / at least the Skoda has good seats to lie in #icar
Tom: lol / i sold my bass btw / kept the banjo #tmusic
Ines: wrong way round
Tom: rude
`,
  {
    tjob: "What does Tom do for a living?",
    ikids: "How many children does Ines have?",
    trace: "Has Tom ever run a marathon?",
    isport: "What exercise does Ines do?",
    imove: "Which city is Ines moving to?",
    thome: "Where does Tom live?",
    tnan: "How old is Tom's grandmother?",
    ijob: "What is Ines's profession?",
    tshow: "Which TV series is Tom watching?",
    iread: "Which author does Ines enjoy?",
    ipet: "What is the name of Ines's cat?",
    tinjury: "Which bone did Tom break?",
    tdiet: "Is Tom a vegetarian?",
    ihobby: "What craft has Ines taken up?",
    tlang: "Which language is Tom learning?",
    tdate: "Who is Tom's girlfriend?",
    itrip: "Where is Ines going on holiday?",
    ihealth: "Does Ines get migraines?",
    icar: "What does Ines drive?",
    tmusic: "Which instrument does Tom play?",
  },
);

const ERRANDS = chat(
  "errands",
  `
user: quick one / my Pixel 8 keeps dropping calls #phone
assistant: Reset its network settings, then test with another SIM.
user: k

user: need a packed lunch idea / coeliac so no bread #diet
assistant: Rice salad with tuna and sweetcorn travels well.
user: nice one

user: twelve hours in the cab today, hauled timber to Aberdeen #job / stretches for lower back pls
assistant: Try knee hugs, a gentle twist and the child's pose.
user: ta

user: Noor and i are ten years married on the 14th of June #wife #anniversary / gift ideas
assistant: Tin is traditional. An engraved keepsake box would suit.
user: hm maybe

user: Pickle got out of her hutch and ate the basil #pet / is that toxic
assistant: No, basil is safe in small amounts.
user: phew

user: whats 15% of 84
assistant: 12.60.
user: cheers

user: took my metformin late today #medicine / does it matter
assistant: One late dose rarely matters. Do not double the next.
user: ok good

user: our lad starts year 7 at St Bede's in september #school / what stationery does he need
assistant: Pens, a ruler, a protractor and a scientific calculator.
user: got it

user: lost to a 1400 with the Sicilian again #game / whats a calmer opening
assistant: The Caro-Kann is solid and easy to learn.
user: will look

user: grew up in Gdansk #origin / so pierogi standards are high / any tips for the dough
assistant: Use hot water, and rest it for half an hour.
user: thats what mama does

user: Monzo froze my card at the petrol station #bank / so embarrassing
assistant: You can usually unfreeze it in the app.
user: yep sorted

user: caught two pike and a perch on saturday #hobby / best day in ages
assistant: That is a good haul.
user: it was

user: reword this so it sounds less angry / "you still have not fixed the gate"
assistant: "Could you let me know when the gate will be fixed?"
user: better

user: putting 200 a month aside for a campervan #saving / how long to get to 9k
assistant: Forty-five months, before interest.
user: oof

user: these boots are a 44 and fit perfect #shoes / whats that in UK
assistant: About nine and a half.
user: ok

user: cant stand coriander, tastes like soap #dislike / swap?
assistant: Flat parsley with a little lime.
user: ty

user: no cigarettes since new year #quit / still want one every morning
assistant: That is common, and it fades. A short walk helps.
user: trying

user: saw Metallica for the fifth time last night #band / ears still ringing
assistant: It should settle in a day or two. Wear plugs next time.
user: worth it

user: -4.5 in both eyes #sight / are thinner lenses worth paying for
assistant: At that strength, many people find that they are.
user: right

user: dad had his hip replaced on monday #father / what should i take him
assistant: A long charging cable and a grabber stick.
user: smart

user: flying to Oslo on the 3rd for the northern lights #trip / what do i pack
assistant: Wool layers, a windproof coat and spare batteries.
user: noted
`,
  {
    phone: "Which phone do I have?",
    diet: "What are my dietary restrictions?",
    job: "What do I do for work?",
    wife: "Who is my wife?",
    anniversary: "When is our wedding anniversary?",
    pet: "What's my rabbit called?",
    medicine: "Am I on any prescriptions?",
    school: "Which school does my son go to?",
    game: "Which board game do I play?",
    origin: "Where am I from?",
    bank: "Who do I bank with?",
    hobby: "What are my hobbies?",
    saving: "What am I saving up for?",
    shoes: "What is my shoe size?",
    dislike: "Which herb do I hate?",
    quit: "When did I stop smoking?",
    band: "What's my favourite band?",
    sight: "Do I wear glasses?",
    father: "What surgery did my father have?",
    trip: "Remind me where I'm travelling next",
  },
);

export const LATER = [FLATMATES, ERRANDS];
