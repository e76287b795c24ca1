answer-yes = 是
answer-probably_yes = 大概是
answer-neither = 不好说
answer-probably_no = 大概不是
answer-no = 不是
answer-correct = 答对了！
answer-meta = 不能回答关于字形或读音的问题，请问问这个东西本身吧。
answer-not_question = 请提出能用“是”或“不是”回答的问题。
answer-about_game = 请用是非题缩小范围，想到了就直接说出名字。卡住了可以用一次提问机会换一条提示，也可以认输，直接看答案。
answer-chitchat = 很高兴和你聊天！来问一个能用“是”或“不是”回答的问题吧。
answer-unsure = 这个问题我没有把握。请换个说法，或者问点别的。

twenty-not-the-answer = “{ $name }”不是最终答案
twenty-welcome = 我想好了一样东西。你可以问{ $limit }个是非题，说出它的名字就算赢。输入 /hint 可以用一次提问机会换提示，想认输请输入 /giveup。
twenty-embedded = 本局由内置出题者作答。问题越简短直白，答得越准。
twenty-no-turn = （不扣次数）
twenty-repeated = 这个问题已经问过了：{ $answer }
twenty-too-long = 问题最多{ $limit }个字，这条有{ $length }个字。
twenty-failed = 没能取得回答：{ $reason }
twenty-won = 第{ $used }问猜中！答案是“{ $name }”
twenty-lost = 答案是“{ $name }”（共问了{ $used }次）
twenty-sheet = 资料卡
twenty-sheet-outdated = 说明在翻译之后又修改过，这份译文不是最新的。

hint-trait = “{ $question }”答案是“是”。
hint-length = 它的名字有{ $count }个字。
hint-initial = 它的名字以“{ $letter }”开头。
hint-none = 现在没有可以给的提示。
