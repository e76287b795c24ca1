bank-no-category = No category
bank-nothing = There are none.
bank-done = Done.
bank-rules-saved = House rules in force, with the shipped ones: { $count }
bank-saved = Words saved: { $count }
bank-drafting = The embedded models take a few minutes over a word. They are small, so check the names and the sheet that they write.
bank-written = Wrote { $count } to { $path }
bank-pins-imported = Pins imported: { $count }
bank-cleared = Cached answers cleared: { $count }. Pins stay.
bank-cached = Cached answers: { $count }
bank-failures = { $failed } got no answer and are left out: { $failure }
bank-column-word = Word
bank-column-category = Category
bank-column-names = Names
bank-column-name = Name
bank-column-lang = Language
bank-column-question = Question
bank-column-answer = Answer
bank-column-model = Model
bank-column-guess = Guess
bank-column-count = Times
bank-column-before = Before
bank-column-after = After
bank-column-expected = Expected

eval-title = { $model } on { $count } rows
eval-answered = Answered
eval-exact = Exact
eval-direction = Right side
eval-opposite = Wrong side
eval-questions-direction = Right side, five-answer rows only
eval-questions-opposite = Wrong side, five-answer rows only
eval-neither = "Neither" rows caught
eval-guesses = Right guesses found
eval-false-wins = False wins
eval-refusals-right = Refused, as they should be
eval-refusals-wrong = Refused wrongly
eval-without-facts = Without sheets
eval-confusion = Labels (rows) against answers (columns)
eval-latency = Latency: median { $p50 } ms, 90th percentile { $p90 } ms
eval-unknown-words = Rows asked without a sheet, because the bank lacks their word: { $count }
eval-sheet-hint = --sheet-effect asks every row again without its sheet.
calibrate-split = Fitted on { $fitted } words, and scored here on the other { $reported }.
calibrate-settings = To use these, put them in dohyo.toml

preview-flips = Answers that change: { $flips } of { $asked }
preview-cost = Input for one call: about { $before } tokens now and { $after } after, which adds { $added } dollars a question.

bank-recovery-code = The recovery code of { $name } is now { $code }. With it, they can set a new password under "Forgot your password?".
difficulty-easy = easy
difficulty-medium = medium
difficulty-hard = hard
bank-column-difficulty = Difficulty
bank-column-challenge = Challenge
bank-column-maker = Made by
bank-column-expires = Expires
bank-column-facts = Facts
bank-column-day = Day
bank-column-date = Date
bank-column-players = Players
bank-column-wins = Wins
bank-column-questions = Questions
bank-column-reused = From the cache
bank-column-cost = Cost
site-serving =
    The daily game: { $url }
    The operator's desk, with disputes: { $url }/desk
    The arena, with published reports: { $url }/arena
site-setup =
    To create the admin, open this link within a day. It works once.
    { $setup_url }
site-left-after = Answers after which players left
site-unsure = Questions most often answered “unsure”
site-open = open
site-adopted = adopted
site-rejected = rejected
site-dispute = { $name }: “{ $question }” got { $given }, and the player says { $proposed }
site-afresh = Under today's rules: { $answer }
site-advice-adopt = The reviewer would adopt it
site-advice-reject = The reviewer would reject it
site-advice-needs_person = The reviewer leaves it to a person
site-draft = The reviewer's draft of the sheet
site-left-sheet = The sheet has been edited since, so it was left as it is.
site-left-pin = Another answer has been pinned since, and it stays.
