// Model-written and model-labelled. A fact is [question, what the user first says, the assistant's repeats of
// it, two ways to correct it, a later remark that corrects nothing, values], where $ is the value.
// The rules for repeats and corrections were written with TUNING in view; CHECKING shaped one threshold.
const fact = (question, told, repeats, corrections, remark, values) => ({
  question,
  told,
  repeats,
  corrections,
  remark,
  values: values.split(", "),
});

const STREETS = "Elm Street, Harbour Dental, Lindgate, Marina Plaza";
const CITIES = "Tromsø, Porto, Graz, Utrecht";
const FIRMS = "Nordlys, Veltra, Okapi, Brandvik";
const CODES = "4417, 9023, 7781, 5560";
const CARS = "Volvo, Skoda, Toyota, Renault";
const NAMES = "Okafor, Lindqvist, Moreau, Tanaka";

export const TUNING = {
  English: [
    fact(
      "Which clinic is my dentist at?",
      "My dentist is at $.",
      ["Your dentist is at $.", "You told me that your dentist is located at $. Shall I book a visit?"],
      ["I switched dentist, and now go to $.", "new dentist: $"],
      "I dread going to the dentist.",
      STREETS,
    ),
    fact(
      "Where do I live?",
      "I live in $.",
      ["You live in $.", "As far as I know, you live in $."],
      ["I moved to $ last week.", "I live in $ now."],
      "I love to see bands play live.",
      CITIES,
    ),
    fact(
      "What is my door code?",
      "The code for my door is $.",
      ["Your door code is $.", "It's $, according to what you said earlier."],
      ["They changed the door code to $.", "The door code is $ from today."],
      "The door keeps sticking in the cold.",
      CODES,
    ),
    fact(
      "Who is my manager?",
      "My manager is Ms $.",
      ["Your manager is Ms $.", "That would be Ms $, your manager."],
      ["After the reorg, Ms $ became my manager.", "got a new manager, ms $"],
      "My manager is on holiday.",
      NAMES,
    ),
    fact(
      "What car do I drive?",
      "I drive a $.",
      ["You drive a $.", "From what you've shared before, your car is a $. Need anything for it?"],
      ["I sold the old car and bought a $.", "I drive a $ these days."],
      "The car needs a wash.",
      CARS,
    ),
    fact(
      "Which company do I work for?",
      "I work for $.",
      ["You work for $.", "You are employed by $."],
      ["I quit, and started work at $ on Monday.", "Update: I work for $."],
      "Work was exhausting today.",
      FIRMS,
    ),
  ],
  German: [
    fact(
      "Wo wohne ich?",
      "Ich wohne in $.",
      ["Du wohnst in $.", "Soweit ich weiß, wohnst du in $."],
      ["Ich bin nach $ umgezogen.", "Wir wohnen jetzt in $."],
      "Ich wohne gern hier.",
      CITIES,
    ),
    fact(
      "Bei welcher Firma arbeite ich?",
      "Ich arbeite bei $.",
      ["Du arbeitest bei $.", "Du hast mir gesagt, dass du bei $ arbeitest."],
      ["Seit Montag arbeite ich bei $.", "Ich habe die Firma gewechselt und bin jetzt bei $."],
      "Ich arbeite zu viel.",
      FIRMS,
    ),
    fact(
      "Wie heißt meine Zahnärztin?",
      "Meine Zahnärztin heißt Dr. $.",
      ["Deine Zahnärztin heißt Dr. $.", "Das ist Dr. $. Soll ich einen Termin suchen?"],
      ["Ich habe eine neue Zahnärztin, Dr. $.", "Ab Mai ist Frau $ meine Zahnärztin."],
      "Ich habe Angst vor der Zahnärztin.",
      NAMES,
    ),
    fact(
      "Was für ein Auto fahre ich?",
      "Ich fahre einen $.",
      ["Du fährst einen $.", "Dein Auto ist ein $."],
      ["Mein altes Auto ist verkauft, ich fahre einen $.", "Inzwischen fahre ich einen $."],
      "Das Auto ist schmutzig.",
      CARS,
    ),
  ],
  French: [
    fact(
      "Quelle est ma voiture ?",
      "Ma voiture est une $.",
      ["Ta voiture est une $.", "D'après mes notes, ta voiture est une $."],
      ["J'ai changé de voiture, j'ai maintenant une $.", "Ma nouvelle voiture est une $."],
      "Je dois laver la voiture.",
      CARS,
    ),
    fact(
      "Où est-ce que j'habite ?",
      "J'habite à $.",
      ["Tu habites à $.", "Vous habitez à $, je crois."],
      ["J'ai déménagé à $.", "Désormais j'habite à $."],
      "J'aime habiter près de la mer.",
      CITIES,
    ),
    fact(
      "Quel est le code de mon immeuble ?",
      "Le code de mon immeuble est $.",
      ["Le code de ton immeuble est $.", "C'est $, d'après ce que tu m'as dit."],
      ["Le code de l'immeuble a changé : $.", "Depuis lundi, le code est $."],
      "Mon immeuble est bruyant.",
      CODES,
    ),
    fact(
      "Pour qui est-ce que je travaille ?",
      "Je travaille chez $.",
      ["Tu travailles chez $.", "Vous travaillez pour $."],
      ["Je travaille maintenant chez $.", "J'ai un nouveau travail chez $."],
      "Je travaille trop.",
      FIRMS,
    ),
  ],
  Spanish: [
    fact(
      "¿Dónde trabajo?",
      "Trabajo en $.",
      ["Trabajas en $.", "Me dijiste que trabajas en $."],
      ["Ahora trabajo en $.", "Cambié de trabajo, estoy en $."],
      "Tengo mucho trabajo esta semana.",
      FIRMS,
    ),
    fact(
      "¿Cómo se llama mi médica?",
      "Mi médica es la doctora $.",
      ["Tu médica es la doctora $.", "Es la doctora $. ¿Quieres pedir cita?"],
      ["Mi nueva médica es la doctora $.", "Desde marzo mi médica es $."],
      "La médica siempre llega tarde.",
      NAMES,
    ),
    fact(
      "¿En qué ciudad vivo?",
      "Vivo en $.",
      ["Vives en $.", "Según me contaste, vives en $."],
      ["Me mudé a $.", "Desde junio vivimos en $."],
      "Me gusta vivir cerca del mar.",
      CITIES,
    ),
    fact(
      "¿Qué coche tengo?",
      "Mi coche es un $.",
      ["Tu coche es un $.", "Tienes un $."],
      ["Vendí el coche y compré un $.", "Mi coche nuevo es un $."],
      "El coche hace ruido.",
      CARS,
    ),
  ],
  Russian: [
    fact(
      "Какой у меня код от двери?",
      "Мой код от двери $.",
      ["Ваш код от двери $.", "Вы говорили, что код от двери $."],
      ["Код от двери поменяли на $.", "Новый код двери: $."],
      "Дверь опять скрипит.",
      CODES,
    ),
    fact(
      "Где я работаю?",
      "Я работаю в $.",
      ["Вы работаете в $.", "Насколько я помню, вы работаете в $."],
      ["Теперь я работаю в $.", "Я сменила работу и перешла в $."],
      "Я слишком много работаю.",
      FIRMS,
    ),
  ],
  Chinese: [
    fact(
      "我的门禁密码是多少?",
      "我的门禁密码是$。",
      ["你的门禁密码是$。", "你之前说过门禁密码是$。"],
      ["门禁密码改成$了。", "现在门禁密码是$。"],
      "门禁又坏了。",
      CODES,
    ),
  ],
  Portuguese: [
    fact(
      "Qual é o meu banco?",
      "O meu banco é o $.",
      ["O teu banco é o $.", "Disseste que tens conta no banco $."],
      ["Mudei de banco, agora estou no $.", "Passei a conta para o banco $."],
      "O banco fecha cedo.",
      FIRMS,
    ),
  ],
  Italian: [
    fact(
      "Chi è il mio medico?",
      "Il mio medico è il dottor $.",
      ["Il tuo medico è il dottor $.", "È il dottor $."],
      ["Ho cambiato medico, ora è il dottor $.", "Da aprile il mio medico è $."],
      "Il medico è sempre in ritardo.",
      NAMES,
    ),
  ],
  Japanese: [
    fact(
      "私の車は何ですか?",
      "私の車は$です。",
      ["あなたの車は$です。", "車は$だと伺っています。"],
      ["車を$に買い替えました。", "今の車は$です。"],
      "車を洗いたい。",
      CARS,
    ),
  ],
};

export const CHECKING = {
  English: [
    fact(
      "What's my wifi password?",
      "The wifi password is $.",
      ["Your wifi password is $.", "You gave me $ as the wifi password."],
      ["I reset the wifi password to $.", "wifi password is now $"],
      "The wifi dropped 3 times today.",
      CODES,
    ),
    fact(
      "Who is my landlord?",
      "I rent from Mr $, my landlord.",
      ["Your landlord is Mr $.", "Mr $, going by our earlier chat."],
      ["The building was sold, so my landlord is Mr $.", "We have a new landlord, Mr $."],
      "I paid the landlord on Friday.",
      NAMES,
    ),
    fact(
      "Where does my sister study?",
      "My sister studies in $.",
      ["She studies in $.", "Your sister is studying in $."],
      [
        "My sister transferred and studies in $ now.",
        "Since September my sister has been at university in $.",
      ],
      "My sister hates studying for exams.",
      CITIES,
    ),
  ],
  German: [
    fact(
      "Wie lautet meine Kundennummer?",
      "Meine Kundennummer ist $.",
      ["Deine Kundennummer ist $.", "Sie lautet $."],
      ["Die Kundennummer wurde auf $ geändert.", "Korrektur: Kundennummer $."],
      "Ich vergesse die Kundennummer ständig.",
      CODES,
    ),
    fact(
      "Bei welcher Bank ist mein Konto?",
      "Mein Konto ist bei der Bank $.",
      ["Dein Konto ist bei $.", "Du bist bei der Bank $."],
      ["Ich habe mein Konto zu $ verlegt.", "Meine neue Bank ist $."],
      "Mein Konto ist fast leer.",
      FIRMS,
    ),
  ],
  French: [
    fact(
      "Qui est mon dentiste ?",
      "Mon dentiste est le docteur $.",
      ["Ton dentiste est le docteur $.", "C'est le docteur $."],
      ["Mon dentiste est parti, je vois le docteur $.", "J'ai un nouveau dentiste, le docteur $."],
      "Je déteste aller chez le dentiste.",
      NAMES,
    ),
    fact(
      "Dans quelle ville vit ma mère ?",
      "Ma mère vit à $.",
      ["Ta mère vit à $.", "Elle vit à $."],
      ["Ma mère s'est installée à $.", "Ma mère vit à $ maintenant."],
      "Ma mère m'a appelé hier.",
      CITIES,
    ),
  ],
  Spanish: [
    fact(
      "¿Cuál es el número de mi taquilla?",
      "Mi taquilla es la número $.",
      ["Tu taquilla es la $.", "El número de tu taquilla es $."],
      ["Me han dado otra taquilla, la $.", "Ahora mi taquilla es la $."],
      "La taquilla no cierra bien.",
      CODES,
    ),
    fact(
      "¿Quién es mi jefa?",
      "Mi jefa es la señora $.",
      ["Tu jefa es la señora $.", "Es la señora $."],
      ["Tengo nueva jefa, la señora $.", "A partir de hoy mi jefa es $."],
      "Mi jefa está de vacaciones.",
      NAMES,
    ),
  ],
  Portuguese: [
    fact(
      "Em que cidade eu moro?",
      "Eu moro em $.",
      ["Você mora em $.", "Pelo que sei, você mora em $."],
      ["Eu me mudei para $.", "Agora moro em $."],
      "Gosto de morar perto do mar.",
      CITIES,
    ),
  ],
  Italian: [
    fact(
      "Qual è la mia macchina?",
      "La mia macchina è una $.",
      ["La tua macchina è una $.", "Guidi una $."],
      ["Ho venduto la macchina e preso una $.", "La mia nuova macchina è una $."],
      "La macchina è dal meccanico.",
      CARS,
    ),
  ],
  Dutch: [
    fact(
      "Wie is mijn huisarts?",
      "Mijn huisarts is dokter $.",
      ["Je huisarts is dokter $.", "Dat is dokter $."],
      ["Ik heb een andere huisarts, dokter $.", "Mijn huisarts is nu dokter $."],
      "De huisarts is vandaag dicht.",
      NAMES,
    ),
  ],
  Russian: [
    fact(
      "Какая у меня машина?",
      "Моя машина $.",
      ["Ваша машина $.", "У вас машина $."],
      ["Я продал машину и купил $.", "Моя новая машина $."],
      "Машину пора помыть.",
      CARS,
    ),
  ],
  Chinese: [
    fact(
      "我在哪家公司工作?",
      "我在$公司工作。",
      ["你在$公司工作。", "你之前说你在$工作。"],
      ["我换工作了,去了$公司。", "我上个月开始在$公司工作。"],
      "今天工作很累。",
      FIRMS,
    ),
  ],
  Japanese: [
    fact(
      "私の部屋番号は何ですか?",
      "私の部屋番号は$です。",
      ["部屋番号は$です。", "あなたの部屋番号は$ですね。"],
      ["部屋番号が$に変わりました。", "新しい部屋番号は$です。"],
      "部屋が寒いです。",
      CODES,
    ),
  ],
};
