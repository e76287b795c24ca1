answer-yes = 예
answer-probably_yes = 아마도 예
answer-neither = 애매해요
answer-probably_no = 아마도 아니요
answer-no = 아니요
answer-correct = 정답!
answer-meta = 글자나 발음에 관한 질문에는 답할 수 없어요. 대상 자체에 대해 물어봐 주세요.
answer-not_question = ‘예’나 ‘아니요’로 답할 수 있는 질문을 해 주세요.
answer-about_game = ‘예/아니요’ 질문으로 범위를 좁히고, 알겠으면 이름을 말해 주세요. 막히면 질문 한 번을 써서 힌트를 받거나, 포기하고 정답을 볼 수 있어요.
answer-chitchat = 말 걸어 줘서 고마워요! 이제 ‘예/아니요’로 답할 수 있는 질문을 해 보세요.
answer-unsure = 그 질문에는 자신 있게 답하기 어려워요. 다르게 표현하거나 다른 질문을 해 보세요.

twenty-not-the-answer = ‘{ $name }’은(는) 정답이 아니에요
twenty-welcome = 제시어를 하나 정했어요. ‘예/아니요’ 질문을 { $limit }번까지 할 수 있고, 이름을 맞히면 이겨요. 힌트(질문 1회 차감)는 /hint, 포기는 /giveup을 입력하세요.
twenty-embedded = 내장 출제자가 답합니다. 짧고 단순한 질문일수록 잘 답해요.
twenty-no-turn = (횟수는 줄지 않아요)
twenty-repeated = 이미 한 질문이에요: { $answer }
twenty-too-long = 질문은 { $limit }자까지예요(지금은 { $length }자).
twenty-failed = 답을 받지 못했어요: { $reason }
twenty-won = { $used }번째 질문에 정답! 제시어: { $name }
twenty-lost = 제시어: { $name } (질문 { $used }번)
twenty-sheet = 설명 카드
twenty-sheet-outdated = 이 번역은 설명이 마지막으로 수정되기 전의 것이에요.

hint-trait = “{ $question }”의 답은 ‘예’예요.
hint-length = 이름은 { $count }글자예요.
hint-initial = 이름의 첫 글자: ‘{ $letter }’
hint-none = 지금은 드릴 힌트가 없어요.
