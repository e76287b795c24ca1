answer-yes = Yes
answer-probably_yes = Probably yes
answer-neither = Neither
answer-probably_no = Probably no
answer-no = No
answer-correct = Correct!
answer-meta = I can't answer questions about the letters or how it is said. Ask about the thing itself.
answer-not_question = Please ask something that yes or no can answer.
answer-about_game = Ask yes-or-no questions, and name the thing when you know it. If you are stuck, you can spend a question on a hint, or give up and see the word.
answer-chitchat = Nice talking to you! Now try a yes-or-no question.
answer-unsure = I can't answer that one with confidence. Try putting it another way, or ask something else.

twenty-not-the-answer = “{ $name }” is not the answer.
twenty-welcome = I am thinking of something. You have { $limit } yes-or-no questions to find it; name it to win. Type /hint for a hint, which costs a question, or /giveup to give up.
twenty-embedded = The embedded answerer is playing. Short, plain questions suit it best.
twenty-no-turn = (No turn was used.)
twenty-repeated = You have asked that already: { $answer }
twenty-too-long = A question may have { $limit } characters at most, and that one has { $length }.
twenty-failed = No answer could be had: { $reason }
twenty-won = { $used ->
    [one] You got it in 1 question: { $name }
   *[other] You got it in { $used } questions: { $name }
    }
twenty-lost = The word was “{ $name }”. Questions used: { $used }
twenty-sheet = Its fact sheet
twenty-sheet-outdated = This translation is older than the latest edit of the sheet.

hint-trait = { $question } Yes.
hint-length = { $count ->
    [one] Its name has 1 letter.
   *[other] Its name has { $count } letters.
    }
hint-initial = Its name begins with “{ $letter }”.
hint-none = There is no hint to give now.
