bank-no-category = 分類なし
bank-nothing = 該当するものはありません。
bank-done = 完了しました。
bank-rules-saved = 有効なハウスルールは、標準のものを含めて{ $count }件です
bank-saved = { $count }語を保存しました
bank-drafting = 内蔵モデルでは、1語に数分かかります。小型のモデルなので、書かれた名前と事実シートは必ず確認してください。
bank-written = { $path } に{ $count }件を書き出しました
bank-pins-imported = 固定の答えを{ $count }件取り込みました
bank-cleared = キャッシュを{ $count }件消しました。固定の答えは残ります。
bank-cached = キャッシュ済みの答え：{ $count }件
bank-failures = { $failed }件は答えを取得できず、集計から除きました：{ $failure }
bank-column-word = お題
bank-column-category = 分類
bank-column-names = 名前
bank-column-name = 名前
bank-column-lang = 言語
bank-column-question = 質問
bank-column-answer = 答え
bank-column-model = モデル
bank-column-guess = 正解らしさ
bank-column-count = 回数
bank-column-before = 変更前
bank-column-after = 変更後
bank-column-expected = 期待する答え

eval-title = { $model } の評価（{ $count }件）
eval-answered = 回答率
eval-exact = 完全一致
eval-direction = 向きが一致
eval-opposite = 向きが逆
eval-questions-direction = 向きが一致（5段階の質問のみ）
eval-questions-opposite = 向きが逆（5段階の質問のみ）
eval-neither = 「どちらでもない」の検出
eval-guesses = 正解の発言の検出
eval-false-wins = 誤って正解にした割合
eval-refusals-right = 正しく弾いた割合
eval-refusals-wrong = 誤って弾いた割合
eval-without-facts = 事実シートなし
eval-confusion = ラベル（行）と答え（列）
eval-latency = 応答時間：中央値 { $p50 } ms、90パーセンタイル { $p90 } ms
eval-unknown-words = 未登録のお題のため、事実シートなしで聞いた行：{ $count }件
eval-sheet-hint = --sheet-effect を付けると、事実シートなしでも測って比べます。
calibrate-split = { $fitted }語でしきい値を合わせ、残りの{ $reported }語で評価しました。
calibrate-settings = この値を使うには dohyo.toml に次を書きます

preview-flips = 答えが変わる質問：{ $asked }件中{ $flips }件
preview-cost = 1回の呼び出しの入力は約{ $before }トークンから約{ $after }トークンになり、1問あたりの費用は { $added } ドル増えます。

bank-recovery-code = { $name } の復旧コードを { $code } にしました。本人が「パスワードを忘れた場合」からこのコードを入力すると、新しいパスワードを設定できます。
difficulty-easy = やさしい
difficulty-medium = ふつう
difficulty-hard = むずかしい
bank-column-difficulty = 難易度
bank-column-challenge = 挑戦状
bank-column-maker = 出題者
bank-column-expires = 期限
bank-column-facts = 説明
bank-column-day = 回
bank-column-date = 日付
bank-column-players = 参加者
bank-column-wins = 正解者
bank-column-questions = 質問数
bank-column-reused = キャッシュ利用
bank-column-cost = 費用
site-serving =
    毎日のゲーム： { $url }
    運営デスク（異議の審査）： { $url }/desk
    アリーナ（公開レポート）： { $url }/arena
site-setup =
    管理者を作るには、24時間以内に次のリンクを開いてください（1回限り）。
    { $setup_url }
site-left-after = 離脱につながった答え
site-unsure = 「判断できない」になりやすい質問
site-open = 未処理
site-adopted = 採用
site-rejected = 不採用
site-dispute = { $name }：「{ $question }」への答えは「{ $given }」、プレイヤーの主張は「{ $proposed }」
site-afresh = いまの決まりでの答え：{ $answer }
site-advice-adopt = 審査モデルの提案：採用
site-advice-reject = 審査モデルの提案：不採用
site-advice-needs_person = 審査モデルの提案：人が判断
site-draft = 審査モデルによる事実シートの修正案
site-left-sheet = シートはその後に編集されているため、元に戻していません。
site-left-pin = その後に別の回答が固定されているため、そちらは残しています。
