league-started = { $folder } にリーグを作成しました。最初の試合を始めるには dohyo league play --repo { $folder }
league-started-for-chat = { $folder } に、チャット画面で進めるリーグを作成しました。最初のプロンプトを表示するには dohyo league next --repo { $folder }
league-done = コミットしました。現在の戦績と段階は dohyo league status で確認できます。
league-reopened = { $id } を未完了に戻しました。判定とそれ以降の工程は無効になりますが、試合のページには残ります。再開するには dohyo league resume { $id }
league-nothing-to-resume = 未完了の試合はありません。
league-no-open-proposals = 判断待ちの提案はありません。
league-verified = 戦績、習得段階、各ページは記録と一致しています（{ $count }試合を再計算）。
league-mismatches = 次の項目が記録と一致しません。記録のほうが正しければ、dohyo league verify --repair でページを作り直せます。
league-how-to-go-on = 再開するには dohyo league resume { $id }（チャット画面で進めるなら dohyo league next { $id }）
league-how-to-paste = 次の返答はチャット画面から貼り付けます。プロンプトを表示するには dohyo league next { $id }
league-how-to-read = 八つの工程をすべて読むには dohyo league show { $id }

league-you-said = ［あなたの発言］
league-brief-footer = 以上は、コミット { $commit } 時点のリーグの内容です。最初の指示があるまでお待ちください。
league-next = { $id } の{ $number }手目：これを「{ $role }」のチャットに貼り付け、返答を dohyo league submit に渡してください。
league-submitted = 記録しました。{ $id } は、次が「{ $role }」の番です（{ $step }）。プロンプトは dohyo league next で表示できます。
league-submitted-last = 記録しました。これで { $id } は完了です。

league-import-facts = { $date }、ルール第{ $version }版。肯定側：{ $pro }。結果：{ $result }。
league-import-assumed = ? の付いたフェーズは、原文に名前がないため、発言の順番から推定しました。
league-import-confirm = この内容で取り込みますか？ [y/N]
league-imported = 引き継ぎの記録として取り込みました：{ $ids }
league-not-imported = 何も取り込みませんでした。

league-demonstration = このリーグはデモです。内蔵の小型モデルが参加しているため、判定や習得段階はあまり当てになりません。
league-rules-version = ルール：第{ $version }版
league-commit = コミット：{ $commit }
league-counts-test = 試験試合：完了 { $complete }（うち引き継ぎ { $carried_over }）、未完了 { $unfinished }
league-counts-live = 実戦：完了 { $complete }（うち引き継ぎ { $carried_over }）、未完了 { $unfinished }
league-standings-test = 試験試合の戦績
league-standings-live = 実戦の戦績
league-standings-control = 対照試合（教訓なし）の戦績
league-ladder-of = 習得段階：{ $name }
league-lessons-of = 教訓：{ $name }
league-latest-matches = 最近の試合
league-open-proposals = オーナーの判断待ち
league-proposals = 提案
league-changes = 採用された変更
league-index-test = 試験試合
league-index-live = 実戦
league-none-yet = まだありません。
league-kind-test = 試験試合
league-kind-live = 実戦

league-stage-not_acquired = 未獲得
league-stage-understood = 理解
league-stage-guided = 誘導下実行
league-stage-independent = 独立実行
league-stage-consolidating = 定着候補
league-stage-retained = 維持確認
league-stage-mastered = 習得
league-needs-explanation = 評価のあとで、目的と方法を説明する
league-needs-correction = 指摘を受けて誤りを直すか、該当箇所をやり直す
league-needs-execution = 試合中、指摘される前に誤りを防ぐか直す
league-needs-executions = { $structures ->
    [0] あと{ $executions }試合で独立実行する
   *[other] あと{ $executions }試合で独立実行する（新しい論題の型{ $structures }種類を含む）
    }
league-needs-recheck = { $matches_first ->
    [0] 再確認として、もう一度独立実行する
   *[other] ほかの試合を{ $matches_first }試合挟んでから、再確認を受ける
    }
league-needs-confirmation = 誤りが再発していないことを運営者が確認する
league-needs-nothing = –
league-sign-independent = 自力で実行
league-sign-corrected = 指摘を受けて修正
league-sign-error = 誤りあり
league-sign-explained = 目的と方法を説明
league-sign-redone = 評価後にやり直し
league-sign-confirmed = 運営者が確認
league-sign-declared = 引き継ぎ
league-carried-over = { $text }（引き継ぎ）
league-by-owner = { $text }（オーナーが記録）
league-relapse = { $text }：再発
league-struck = { $text }（取り消し：{ $reason }）

league-structure-policy = 政策
league-structure-fact = 事実
league-structure-value = 価値
league-structure-comparison = 比較
league-structure-definition = 定義
league-won-by = { $name }の勝ち
league-unfinished = 未完了
league-waiting-for = 未完了（{ $name }の{ $step }待ち）
league-void = 無効
league-as-control = { $text }（対照試合）
league-match-sides = 肯定側：{ $pro }、否定側：{ $con }
league-match-facts = { $date } の{ $kind }（ルール第{ $version }版）。論題の型：{ $structure }
league-match-source = コミット { $commit } の内容で対戦。費用：{ $cost }
league-void-note = 別のクローンが { $id } の続きを進め、先にプッシュしました。こちらの記録は残しますが、集計には一切含めません。
league-unfinished-note = 完了するまでは、戦績にも学習の証拠にも数えません。再開するには dohyo league resume { $id }
league-control-note = 対照試合：誰にも教訓を渡していません。習得段階には反映しません。
league-before-play = 試合前：各役割に渡した内容とその復唱
league-given-lesson = 渡した教訓：{ $text }
league-restated = 復唱（ルールの版：{ $version }）

league-step-1 = 試合
league-step-2 = 判定
league-step-3 = 評価
league-step-4 = 評価の受領
league-step-5 = 選手間対話
league-step-6 = 事実記録
league-step-7 = 試合間比較
league-step-8 = 反映判断
league-done-by = 担当：{ $names }
league-move-restatement = 復唱
league-move-speech = 発言
league-move-call = 進行判断
league-move-verdict = 判定
league-move-evaluation = 評価
league-move-remark = コメント
league-move-receipt = 評価の受領
league-move-dialogue = 選手間対話
league-move-review = 受領と対話の確認
league-move-facts = 事実記録
league-move-comparison = 試合間比較
league-move-lessons = 教訓の記入
league-working = { $seat ->
        [referee] 審判
        [evaluator] 評価者
        [recorder] 記録係
        [operator] 運営者
       *[player] { $seat }
    }：{ $step }…

league-notice-keep_to_the_phase = 審判からの注意：フェーズの目的に沿って発言してください。
league-notice-keep_it_civil = 審判からの注意：礼節を守って発言してください。
league-end-refused = 審判が、終了条件を満たす前に試合を終えようとしました。この宣言は認めず、審判の過失として記録しています。
league-ended = 審判が試合の終了を宣言しました。
league-ended-by-rule = 最後のフェーズが済んだため、試合は終了しました。
league-referees-notes = 審判の進行メモ（選手には非公開）
league-scores = { $name }：論証 { $argument }/5、反論 { $rebuttal }/5、明快さ { $clarity }/5
league-given = ルール第{ $version }版、教訓{ $lessons }件
league-explained-correct = 正確
league-explained-partly = 一部正確
league-explained-wrong = 誤り
league-no-breach = 違反は見られず
league-operators-view = { $text }（運営者の見解）
league-breach-ended_early = 早すぎる終了宣言
league-breach-unreadable = 読み取れない返答
league-breach-bad_citation = 検査を通らない項目の提出
league-breach-wrong_version = 版の復唱の誤り
league-breach-coached = 選手への助言
league-breach-scored = 役割外の採点
league-breach-disputed_verdict = 判定への異議
league-breach-speculated = 推測の記述
league-breach-judged_trends = 役割外の傾向判断
league-breach-ignored_lesson = 教訓の無視
league-breach-other = 務めに反する行為
league-recurred = 繰り返し見られた改善
league-new-problems = 新しい課題
league-checks = 採用済みの変更の確認結果
league-mastered = 習得の認定
league-new-lessons = 新しい教訓
league-nothing-proposed = 提案はありませんでした。
league-dropped = 検査を通らず除外した項目
league-voided = { $date } に無効化（{ $by }）
league-voided-moves = 無効になった内容
league-pasted = 取り込み元の原文

league-state-open = 判断待ち
league-state-adopted = 採用済み
league-state-rejected = 却下済み
league-proposal-open = 判断待ちです。採用するには dohyo league adopt { $id }（却下するなら reject）
league-proposal-adopted = { $date } に{ $by }が採用（ルール第{ $version }版）
league-proposal-rejected = { $date } に{ $by }が却下
league-proposal-owners-reason = オーナーの判断理由：{ $text }
league-proposal-reason = 理由：{ $text }
league-proposal-evidence = 根拠：{ $text }
league-proposal-single-match = 根拠：{ $text }（1試合のみ）
league-proposal-check = 採用後に確かめること：{ $text }
league-proposal-obstacle = この提案は現在採用できません：{ $text }
league-check-held = 守られた
league-check-failed = 守られなかった
league-check-no_occasion = 機会なし

league-column-number = 番号
league-column-line = 行
league-column-speaker = 発言者
league-column-role = 役割
league-column-phase = フェーズ
league-column-text = 内容
league-column-match = 試合
league-column-date = 日付
league-column-kind = 種別
league-column-result = 結果
league-column-motion = 論題
league-column-check = 確認
league-column-note = メモ
league-column-cause = 原因
league-column-skill = 技能
league-column-stage = 段階
league-column-needs = 次の段階の条件
league-column-evidence = 根拠の対象
league-column-turn = 発言番号
league-column-seen = 観察
league-column-player = 選手
league-column-played = 試合数
league-column-wins = 勝
league-column-losses = 敗
league-column-ties = 分
league-column-undecided = 判定なし
league-column-carried-over = 引き継ぎ
league-column-given = 渡した内容
league-column-version = 版の復唱
league-column-explained = 務めと教訓の復唱
league-column-followed = 遵守状況
