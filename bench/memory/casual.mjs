// Model-written and model-labelled: casual chats in fragments, whose questions avoid the words of their evidence.
// A line is one speaker's run, with " / " between its messages. A blank line starts another day.
// "#tag" marks a message as evidence for the question with that tag.
const DAY_MS = 86_400_000;

export function chat(id, text, questions) {
  const turns = text
    .trim()
    .split("\n\n")
    .flatMap((day, number) =>
      day.split("\n").flatMap((line) => {
        const [, speaker, run] = /^(\w+): (.*)/.exec(line);
        return run.split(" / ").map((message) => {
          const [text, ...tags] = message.split(" #");
          const at = Date.UTC(2024, 2, 1, 18) + 2 * number * DAY_MS;
          return { conversationId: `day${number}`, at, speaker, text, tags };
        });
      }),
    )
    .map((turn, number) => ({ ...turn, id: `m${number}` }));
  return {
    id,
    turns,
    questions: Object.entries(questions).map(([tag, question]) => ({
      question,
      evidence: turns.filter(({ tags }) => tags.includes(tag)).map((turn) => turn.id),
    })),
  };
}

const FRIENDS = chat(
  "friends",
  `
Ana: heyy / you alive?
Ben: barely lol / just got off a double / 14 hrs on the ward and two patients coded #bjob
Ana: oof / thats brutal / did u at least eat
Ben: vending machine / so no / hbu
Ana: grading / 60 essays on macbeth #ajob / half of them never opened the book
Ben: hahaha / we didnt either tbf
Ana: true / ok but i have standards now
Ben: sure u do / what are u up to later
Ana: cello at 7 #ainst / then bed probably
Ben: wild / enjoy
Ana: go sleep!!

Ben: ok random / do you know a good mechanic
Ana: uh oh / what happened
Ben: the corolla is making that noise again #bcar / like a grinding / only when i turn left
Ana: have you tried only turning right
Ben: thanks very helpful
Ana: i wouldnt know anyway / i take the tram everywhere #acommute / never even got my licence
Ben: still?? / wow
Ana: dont judge me / hows everything else
Ben: fine i guess / biscuit chewed thru another leash #bpet / thats three now
Ana: awww / he's just a baby
Ben: he is six
Ana: a BABY

Ana: morning / its so grey out
Ben: same here / pouring / did you do anything fun
Ana: made pierogi from scratch #acook / took 4 hours / gone in ten mins
Ben: omg / save me some next time
Ana: they have butter and cheese in them
Ben: ugh nvm / dairy wrecks my stomach #bdiet
Ana: i know im sorry / ill try a different filling
Ben: ur the best / i just watched stuff all day
Ana: anything good
Ben: the shining, then hereditary #bfilm / slept with the lights on
Ana: why do you do this to yourself
Ben: i love it idk

Ben: guess what
Ana: what / what / tell me
Ben: flights booked / osaka and kyoto in may #btravel
Ana: NO WAY / im so jealous / how long
Ben: 12 days / been putting away 200 a month since forever #bsave
Ana: so responsible / who with
Ben: priya obviously / its our 3 yr anniversary #bpartner
Ana: cuuute / bring me back something
Ben: maybe / if ur nice
Ana: im always nice / last time i went anywhere was lisbon #atravel / and that was ages ago
Ben: u need a break
Ana: tell me about it

Ana: ugh / not a good day
Ben: oh no whats up
Ana: landlord is putting it up by 300 #amove / i cant do that / so im looking at places across the river #amove
Ben: thats insane / is that even legal
Ana: apparently / and then i had another migraine #ahealth / third this month
Ben: have u seen anyone about it
Ana: next tuesday
Ben: good / pls actually go
Ana: i will i will / distract me
Ben: ummm / i did 15k this morning #bsport / legs are jelly
Ana: on purpose??
Ben: yes lol

Ben: hows the head
Ana: better ty / they said less screens and no more espresso #aquit / day 2 and i want to die
Ben: stay strong / what do u do instead of scrolling
Ana: halfway thru a scarf #ahobby / its very wonky / dropped so many stitches
Ben: i want it
Ana: you really dont / also finally started middlemarch #aread
Ben: is that the huge one
Ana: 900 pages / see you next year
Ben: lol / i only do podcasts / mostly ones about ancient rome #bhistory
Ana: of course you do
Ben: whats that supposed to mean
Ana: nothing :)

Ana: are you around on the 20th
Ben: no :( / back home in leeds #bhome / my little sister is graduating #bsib
Ana: already?? / she was like 12 yesterday
Ben: i know / i feel ancient / why whats on
Ana: i have a spare ticket for radiohead #amusic
Ben: NOOO / ok that hurts
Ana: ill ask someone else / its fine
Ben: take ur mum
Ana: she'd hate it / also shes still on crutches after the hip thing #amum
Ben: oh right / say hi from me
Ana: will do

Ben: cant sleep
Ana: its 2am / why
Ben: keep thinking about the plane / i get sweaty just seeing one take off #bfear
Ana: and you booked 13 hours in one
Ben: yep / genius
Ana: youll be ok / do your little owl lessons
Ben: 140 day streak / can order ramen and ask where the toilet is #blang
Ana: all you need really
Ben: why are YOU up
Ana: miso knocked a glass off the shelf #apet / then just sat there purring #apet
Ben: icon
Ana: menace / ok night
Ben: night

Ana: sooo / news
Ben: ???
Ana: they made me head of department #apromo
Ben: WHAT / congrats!!! / thats huge
Ana: thank youuu / more meetings but whatever
Ben: we have to celebrate / drinks?
Ana: you dont even drink
Ben: 2 years sober in june #balc / i can still watch u do it
Ana: proud of you btw
Ben: stoppp / friday?
Ana: cant, im at the soup kitchen fridays #avol / sat?
Ben: sat works

Ben: that was fun
Ana: so fun / my feet hurt
Ben: same / also i think i left my jacket
Ana: i have it / ur wallet was in it
Ben: lifesaver / ok dont laugh / i got a ps5 on the way home #bbuy
Ana: i thought you were saving
Ben: it was on sale
Ana: mhm / i spent the morning repotting tomatoes and basil on the balcony #agarden
Ben: we are very different people
Ana: yep / whats the plan today
Ben: arsenal at 3 #bteam / so suffering mainly
Ana: have fun with that

Ana: do you ever think about doing something totally different
Ben: all the time / why
Ana: idk / i always wanted to open a little bookshop by the sea #adream
Ben: u should
Ana: with what money lol / still paying off my masters #adebt
Ben: ugh yeah / i nearly did architecture u know / did one year and dropped out #bstudy
Ana: i did not know that!
Ben: too much maths
Ana: fair / ok gotta go / mass at 10 with gran #afaith
Ben: say one for me
Ana: ill say several
`,
  {
    bjob: "What does Ben do for a living?",
    ajob: "What is Ana's profession?",
    ainst: "Which instrument does Ana play?",
    bcar: "What car does Ben own?",
    acommute: "How does Ana commute?",
    bpet: "Does Ben have any pets?",
    acook: "What dishes has Ana cooked?",
    bdiet: "Which foods must Ben avoid?",
    bfilm: "What genre of movies does Ben enjoy?",
    btravel: "Which country is Ben planning to visit?",
    bsave: "How did Ben afford his holiday?",
    bpartner: "Who is Ben's girlfriend?",
    atravel: "Which cities has Ana travelled to?",
    amove: "Why does Ana want a new apartment?",
    ahealth: "What health problems does Ana have?",
    bsport: "How does Ben exercise?",
    aquit: "What did the doctor tell Ana to give up?",
    ahobby: "What crafts does Ana do?",
    aread: "Which novel is Ana reading?",
    bhistory: "Which period of history interests Ben?",
    bhome: "Where did Ben grow up?",
    bsib: "Does Ben have siblings?",
    amusic: "Which band is Ana seeing in concert?",
    amum: "Who in Ana's family had surgery?",
    bfear: "What is Ben afraid of?",
    blang: "What language is Ben learning?",
    apet: "What animal lives with Ana?",
    apromo: "When was Ana promoted?",
    balc: "When did Ben quit alcohol?",
    avol: "Where does Ana volunteer?",
    bbuy: "Which games console did Ben buy?",
    agarden: "What plants does Ana grow?",
    bteam: "Which football club does Ben support?",
    adream: "What business does Ana dream of?",
    adebt: "Does Ana have student loans?",
    bstudy: "What subject did Ben study at university?",
    afaith: "Is Ana religious?",
  },
);

const COUSINS = chat(
  "cousins",
  `
Kit: yo / long time
Mo: i knowww / sorry / the twins are teething #mkids / nobody here has slept
Kit: oh god / both at once?
Mo: they do everything at once / hows u
Kit: ok! / busy / we had 200 covers last night and my sous walked out #kjob
Mo: mid shift??
Kit: mid risotto
Mo: lmao / sorry not funny
Kit: its a bit funny / are you back yet
Mo: since monday / straight into court, two custody hearings #mjob
Kit: gentle start then
Mo: yup

Mo: did u see the snow
Kit: yes!! / took the board up the mountain first thing #ksport
Mo: ofc u did / i stayed in / did a 1000 piece of the eiffel tower #mhobby
Kit: rock n roll
Mo: one piece missing / im furious
Kit: check the babies
Mo: dont / how was it up there
Kit: amazing / until the last run / wrist is in a cast for 6 wks #kinjury
Mo: KIT
Kit: its the left one its fine
Mo: u are 38 years old #kage
Kit: and thriving

Kit: what do i get your dad
Mo: nothing he hates stuff
Kit: too late / ordered him a fly rod #kgift
Mo: ok he will actually love that
Kit: knew it / whats the food situation
Mo: bbq / ill bring my own burgers / havent touched meat since uni #mdiet
Kit: i remember / the lentil years
Mo: anything u cant have? i forget
Kit: prawns / throat closes up, whole thing #kallergy
Mo: right yes / noted
Kit: how are you getting there
Mo: we got a used sienna #mcar / sliding doors / ive given up on being cool
Kit: you were never cool

Mo: u up
Kit: always / whats wrong
Mo: nothing really / just cant switch off / started seeing someone on thursdays to talk about the panic attacks #mmental
Kit: hey thats good / is it helping
Mo: think so / early days
Kit: im glad you told me
Mo: yeah / anyway / tell me something dumb
Kit: gerald escaped his tank again #kpet / found him under the fridge, shell and all #kpet
Mo: how is he so fast
Kit: spite
Mo: lol ok that helped
Kit: any time

Kit: so i did a thing
Mo: oh no
Kit: big octopus, whole forearm #ktattoo / 5 hours under the needle #ktattoo
Mo: pics / now
Kit: later its all wrapped up
Mo: does alex like it
Kit: umm / we ended it actually / few weeks ago #ksplit
Mo: what!! / why didnt u say
Kit: didnt feel like it / its ok / mutual-ish
Mo: come stay with us / we finally finished the loft, new floor and skylight #mreno
Kit: maybe / thank you
Mo: i mean it

Mo: what are u watching atm / need something
Kit: on my third go of the sopranos #ktv
Mo: too violent / i need cosy
Kit: then idk / what do you have on in the car
Mo: dolly parton and johnny cash mostly #mmusic
Kit: since when
Mo: since always?? / do u even know me
Kit: clearly not
Mo: what else dont u know / i was born in nairobi #mborn
Kit: ok i knew that one
Mo: i can do a backflip
Kit: no you cant
Mo: no i cant

Kit: how was the weekend
Mo: so good / tent by the lake, marshmallows, no signal #mcamp
Kit: with two babies??
Mo: left them with sams parents / first time alone since the wedding basically #mspouse
Kit: nice / i worked
Mo: boo
Kit: also someone took my bike from outside the station #kcrime / cut right through the lock
Mo: ugh nooo / did u report it
Kit: yeah they laughed
Mo: people are the worst
Kit: yep / walking now i guess

Mo: are u fasting with us this year or
Kit: ill come for the dinners
Mo: typical / ramadan starts the 11th btw #mfaith
Kit: ok / i might be away the first week
Mo: where
Kit: oaxaca #ktravel / mostly to eat
Mo: do u even speak any
Kit: un poquito / night classes since january #klang
Mo: look at u
Kit: i know / very cultured
Mo: dont break anything
Kit: no promises

Kit: can i ask you something boring
Mo: my favourite
Kit: i put 5k in bitcoin #kinvest / and its now 2k
Mo: thats not a question
Kit: help?
Mo: stop looking at it / thats my advice
Kit: ok / also 40 days no cigs #ksmoke
Mo: !!! / thats amazing
Kit: i chew so much gum
Mo: worth it / i signed up for the half in october #mrace / so we can both suffer
Kit: you hate running
Mo: i really do

Mo: phone died sorry / well / drowned / replaced it with a pixel #mphone
Kit: toilet?
Mo: toilet
Kit: classic / did you lose anything
Mo: some pics / one of grandpa from before the funeral #mloss / that one hurt
Kit: i have it i think / ill look
Mo: ty / what u doing
Kit: practice / we have a gig sat and my snare is busted #kinst
Mo: with that wrist?
Kit: its basically healed
Mo: it is not
Kit: bye!!
`,
  {
    mkids: "How many children does Mo have?",
    kjob: "What is Kit's occupation?",
    mjob: "What does Mo do for work?",
    ksport: "Which winter sport does Kit do?",
    mhobby: "Does Mo like jigsaw puzzles?",
    kinjury: "What injury did Kit suffer?",
    kage: "What is Kit's age?",
    kgift: "What present did Kit choose?",
    mdiet: "Is Mo vegetarian?",
    kallergy: "What is Kit allergic to?",
    mcar: "What vehicle does Mo drive?",
    mmental: "Is Mo in therapy?",
    kpet: "What pet does Kit keep?",
    ktattoo: "What tattoo does Kit have?",
    ksplit: "When did Kit's relationship break up?",
    mreno: "What home renovations has Mo done?",
    ktv: "What is Kit's favourite TV series?",
    mmusic: "What music does Mo listen to?",
    mborn: "Which country is Mo originally from?",
    mcamp: "When did Mo go camping?",
    mspouse: "Who is Mo married to?",
    kcrime: "What was stolen from Kit?",
    mfaith: "What is Mo's religion?",
    ktravel: "Where in Mexico is Kit travelling?",
    klang: "How is Kit learning Spanish?",
    kinvest: "What has Kit invested in?",
    ksmoke: "Has Kit quit smoking?",
    mrace: "Which race is Mo training for?",
    mphone: "What brand of smartphone does Mo use?",
    mloss: "Which of Mo's relatives passed away?",
    kinst: "What instrument does Kit play?",
  },
);

const ASSISTED = chat(
  "assisted",
  `
user: quick one / I drive a blue Volvo #car / what pressure should the tyres be
assistant: Usually about 35 psi. The sticker inside the door has the exact figure.
user: thx

user: sorry im late replying / my cello lesson ran over #instrument
assistant: No problem. Where were we?
user: the spreadsheet / column c wont sum
assistant: Those cells are probably stored as text. Convert them to numbers.

user: need a snack idea / no peanuts, they make my throat swell #allergy
assistant: Try roasted chickpeas, or apple slices with cheese.
user: ok nice

user: long day / pulled three molars and did a root canal #job / just want something easy tonight
assistant: An omelette takes five minutes.
user: sold

user: our beagle ate a sock #pet / should i worry
assistant: Call a vet now, since it can cause a blockage.
user: ok calling / all fine btw
assistant: That's a relief.

user: whats a good rainy day thing / we're in Porto, been here 6 yrs so done the obvious #city
assistant: The tram museum is often overlooked.
user: ooh ok

user: help me word a message / Maya turns 7 on saturday and i need to invite her class #child
assistant: How about: "Please join us for cake and games at two."
user: perfect

user: knees are sore / squash three times a week is maybe too much #sport
assistant: A rest day between sessions would help.
user: yeah yeah

user: this thinkpad takes ten mins to boot #computer / any tips
assistant: Check which programs start automatically.
user: there were 31 lol

user: packing list pls / off to Iceland on the 9th #trip
assistant: Waterproofs, wool layers, a swimsuit and sturdy boots.
user: swimsuit??
assistant: For the hot springs.

user: can i have grapefruit / im on atorvastatin #medicine
assistant: Small amounts are usually fine, but ask your pharmacist.
user: k

user: halfway through Dune and so lost #book / who are the bene gesserit
assistant: A secretive sisterhood with political aims.
user: ahh

user: whats der die das for table / my Goethe exam is in june #language
assistant: Der Tisch.
user: danke

user: anniversary ideas / ten years with Tom next month #spouse
assistant: You could recreate your first date.
user: that was a laundromat / but ok

user: cant function before my flat white #drink / anyway / summarise this email
assistant: They want the report by Thursday.
user: ugh

user: had Miles Davis and Coltrane on all evening #music / who else would be good
assistant: Try Bill Evans or Wayne Shorter.
user: on it

user: there is a tarantula in this video and i cant breathe #fear / how do i block these
assistant: Choose "Not interested" from the menu beside it.
user: done

user: 240k left on the house at 4.1% #debt / overpay or not
assistant: If savings earn less than that, overpaying wins.
user: makes sense

user: Liverpool lost again, im gutted #team / dont want to talk about it
assistant: Understood.

user: aphids all over the roses and courgettes #garden
assistant: Spray them with soapy water in the evening.
user: will try

user: did chemistry at Edinburgh but forgot it all #degree / whats a mole again
assistant: A fixed number of particles, about 6 followed by 23 zeros.
user: right

user: my brother is staying over and he snores #sibling / help
assistant: Foam earplugs and a fan work well.
user: lol ok

user: no pork or shellfish, we keep kosher #religion / suggest a starter
assistant: Beetroot soup with dill.
user: yum

user: alarm goes at 5:15 every day #wake / is 10pm too late for bed
assistant: That gives about seven hours, which is enough for most people.
user: good
`,
  {
    car: "Which car is mine?",
    instrument: "Which instruments do I play?",
    allergy: "What am I allergic to?",
    job: "What is my profession?",
    pet: "What breed is my dog?",
    city: "Which city do I live in?",
    child: "How old is my daughter?",
    sport: "What sport do I do?",
    computer: "What laptop do I have?",
    trip: "Where is my holiday?",
    medicine: "What medication do I take?",
    book: "Which novel am I reading?",
    language: "Which language am I studying?",
    spouse: "What is my husband's name?",
    drink: "How do I take my coffee?",
    music: "What music do I like?",
    fear: "What is my phobia?",
    debt: "How big is my mortgage?",
    team: "Which football club do I support?",
    garden: "What plants do I grow?",
    degree: "Where did I go to university?",
    sibling: "Do I have siblings?",
    religion: "What is my religion?",
    wake: "When do I get up in the morning?",
  },
);

export const CASUAL = [FRIENDS, COUSINS, ASSISTED];
