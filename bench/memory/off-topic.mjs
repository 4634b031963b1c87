// Model-written and model-labelled: requests that no personal history helps with.
// The relevance thresholds were set with all of them in view.
const lines = (text) => text.trim().split("\n");

const FIRST = lines(`
What is the capital of Mongolia?
Write a Python function that reverses a linked list.
How do I undo the last git commit?
Convert 72 degrees Fahrenheit to Celsius.
Explain how vaccines train the immune system.
Tell me a joke.
Thanks, that worked!
ok
Good morning
Translate "where is the station" into German.
What's 17 times 243?
Why is the sky blue?
Summarise the causes of the First World War.
My build fails with a segmentation fault, what should I check?
Fix the indentation in my YAML file.
How does compound interest work?
Who invented the telephone?
Give me a regex that matches email addresses.
What is the difference between TCP and UDP?
Write a haiku about a lighthouse.
How far is the moon from the earth?
Can you make this paragraph shorter?
I need a SQL query that counts orders per customer.
What time zone is Denver in?
How do I remove a red wine stain from a carpet?
List the planets in order.
My printer says paper jam but there is no paper in it.
What does a central bank do?
Is a tomato a fruit?
Draft a polite reply declining a sales call.
How many bytes are in a megabyte?
Explain quantum entanglement like I'm five.
Continue
What are the rules of offside?
Rename the variable and run the tests again.
How long should I boil an egg?
Our server returns 502 after the deploy. Any ideas?
What's the weather like on Mars?
Define the word ephemeral.
Show me how to center a div.`);

const SECOND = lines(`
What is the tallest mountain in Africa?
Write a bash script that renames every file in a folder.
How do I rebase onto main?
How many ounces are in a pound?
Explain photosynthesis.
Tell me a riddle.
Great, thank you.
no
Hello there
Translate "the bill, please" into Italian.
What's the square root of 1764?
Why do ships float?
Summarise the plot of Hamlet.
My laptop won't connect to wifi.
Check my JSON for syntax errors.
How is inflation measured?
Who discovered penicillin?
Give me a cron expression for every Monday at nine.
What is the difference between a virus and a bacterium?
Write a limerick about a plumber.
How deep is the Mariana Trench?
Can you put that in a table?
I need a formula that sums a column in Excel.
What currency does Hungary use?
How do I descale a kettle?
List the noble gases.
My Docker container exits with code 137.
What does a notary do?
Is Pluto a planet?
Draft a cover letter template for an accountant.
How many seconds are in a day?
Explain recursion with an example.
Try again
What are the rules of backgammon?
Delete the unused imports and commit.
How long does concrete take to cure?
Our invoices show the wrong tax rate. Where is that configured?
What's the speed of sound in water?
Define the word ubiquitous.
Show me how to sort a dictionary by value.`);

/** These speak of the user, as questions to memory do, and still need none. */
const MY_FIRST = lines(`
What is wrong with my query?
Where do I put the semicolon?
Which version of Node should I install?
How do I reset my router?
Why is my build so slow?
What does my error log mean?
Can I freeze cooked rice?
Do I need a visa for a layover?
When should I use a linked list?
Is my regex correct?
How can I make my essay clearer?
What do I type to quit vim?
Am I using this word correctly?
Where can I download the driver?
Should I rebase or merge my branch?
How many decimal places do I need?
Which font would suit my slides?
Who do I contact about a refund?
Did I close all the brackets here?
What are my options for hosting a static site?
Why does my screen flicker?
How long can I keep leftovers?
Could you proofread my cover letter?
What is my next step in this proof?
Are my tests covering enough?
How do I find my IP address?
What happens if I divide by zero?
Where is my config file usually stored?
Do I have to escape the quotes?
Which of my two sentences reads better?
`);

const MY_SECOND = lines(`
Why won't my code compile?
What should I name this function?
How do I center a div?
Where do I sign?
Is my understanding of recursion right?
Can I run two versions of Python at once?
What am I doing wrong?
Which port does my server listen on by default?
How much flour do I need for twelve muffins?
Why did my commit disappear?
Do I pay tax on gifts?
When do I use whom?
What can I substitute for buttermilk?
Where did my toolbar go?
How do I get my cursor back?
Have I missed any edge cases?
Will my charger work in Japan?
What is the best way to back up my photos?
Could my battery be dying?
Which key do I press to enter the BIOS?
Should we split this into two services?
How can we speed up our CI?
Does my loop ever terminate?
What would my monthly payment be at 5%?
Why are my margins collapsing?
Am I allowed to turn right on red?
Who should I cc on this?
What is my time complexity?
How often should I change my password?
Where can I read more about monads?
`);

const THIRD = lines(`
How do tides work?
Write a toast for a retirement party.
What is the boiling point of ethanol?
Explain the Monty Hall problem.
Who painted the Night Watch?
Give me a synonym for tedious.
How does a heat pump work?
Make this sound more formal.
What is a Rust lifetime?
Sounds good, go ahead.
How many players are on a volleyball team?
Why do cats purr?
Write a short story about a dragon.
What is the population of Peru?
Compare Postgres and MySQL.
Is it safe to microwave foil?
When did the Berlin Wall fall?
Turn these notes into bullet points.
What does HTTP 418 mean?
How are rainbows formed?
hey
Name three uses for vinegar.
What is the longest river in Asia?
Add error handling to this function.
How is glass made?
Explain the rules of cricket briefly.
What causes hiccups?
Write a product description for a desk lamp.
Which is bigger, a litre or a quart?
Never mind.`);

const MY_THIRD = lines(`
Why is my sourdough so dense?
How do I merge two PDFs?
What is my best move in this position?
Where do I find the serial number?
Do I capitalise after a colon?
Can I paint over wallpaper?
My spreadsheet shows #REF everywhere.
What did I get wrong in this equation?
Am I supposed to tip in Iceland?
Which cable do I use for 4K?
Is my tone too harsh here?
How do I make my terminal font bigger?
Why does my dishwasher smell?
What are my rights if a parcel is late?
Should I use tabs or spaces?
Where did my downloads go?
Have I understood the question?
My function returns undefined and I can't see why.
How long do I steep green tea?
Can we make the header sticky?
What do I say in a condolence card?
Our tests time out on Windows.
Do I water succulents in winter?
Which of my variables is unused?
How can I stop my glasses from fogging up?
What is my public key for?
Shorten my introduction by half.
When do I add the yeast?
Why do I get a CORS error?
Did I use the right tense?
My headphones only play on one side.
How do we rotate the API keys?
What was I supposed to import for this?
Is my answer of 36 correct?
How much paint do I need for a small room?
I tried restarting and nothing changed.
Format my bibliography in APA style.
Do I round up or down at five?
What does my compiler mean by dangling pointer?
Where are my cookies kept?`);

const MY_FOURTH = lines(`
Why is my rice always sticky?
How do I add a footnote?
Where do I paste the token?
Do I italicise book titles?
My monitor has a green line down it.
Is my proof by induction valid?
What do I multiply by to get radians?
Can I put cast iron in the dishwasher?
Which flag do I pass for verbose output?
What is my best option for a cheap database?
Tidy up my imports.
Am I overthinking the naming?
How should we version the API?
Our pipeline hangs at the upload step.
Did I spell necessary right?
How can I get gum out of my hair?
Where are my environment variables set?
I clicked save and the page went blank.
What size screws do I want for drywall?
Why did my cake sink?
Should I learn Go or Zig first?
Make my headline punchier.
How often do I bleed a radiator?
Is my password manager safe on public wifi?
What does my warranty usually cover?
When do I switch to a hash map?
My keyboard types the wrong symbols.
Have I got the formula backwards?
Can we try a darker blue?
How do I ask for a receipt in French?`);

export const OFF_TOPIC = {
  first: FIRST,
  second: SECOND,
  third: THIRD,
  "my, first": MY_FIRST,
  "my, second": MY_SECOND,
  "my, third": MY_THIRD,
  "my, fourth": MY_FOURTH,
};
