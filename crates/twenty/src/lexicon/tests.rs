use dohyo_game::Lang;

use super::with_names_replaced;
use crate::{
    Answer, Heading, Question,
    fixtures::{LEXICON, WORDS, question, word},
};

fn named(lang: Lang, name: &str) -> Heading {
    crate::Word::without_sheet(name, lang).heading
}

/// Checks each of the texts between the bars, and names all that fail.
#[track_caller]
fn check(texts: &str, holds: impl Fn(&Question) -> bool) {
    let failed: Vec<&str> = texts.split('|').map(str::trim).filter(|text| !holds(&question(text))).collect();
    assert!(failed.is_empty(), "{failed:?}");
}

#[test]
fn a_guess_is_found_however_it_is_put() {
    let cat = &word("cat").heading;
    check(
        "猫|ネコですか？|もしかして、ねこ？|答えは猫だと思います|ﾈｺかな〜|猫ちゃん！|「猫」で合ってる？|catですか|ｃａ\u{200b}ｔ|
         Is it a cat?|It’s a cat!|cats|I think it's a kitten, right?|is the word \"cat\"|¿Será un gato?|son gatos|
         es un gato, ¿verdad?|Is the animal a cat? Final answer.|猫でいいですか|这个是猫吗|고양이가 맞죠?|是猫吗|是不是一隻貓？|我猜是猫咪吧|고양이인가요?|혹시 고양이야?|정답은 고양이ㅋㅋ|
         \u{1100}\u{1169}\u{110b}\u{1163}\u{11bc}\u{110b}\u{1175}",
        |it| LEXICON.is_right_guess(cat, it),
    );
    for (id, text) in [
        ("eraser", "けしごむですか？"),
        ("violin", "ｳﾞｧｲｵﾘﾝ"),
        ("airplane", "avion"),
        ("mouse", "are they mice"),
        ("shinkansen", "trenes bala"),
        ("corn", "is it a corn"),
        ("bread", "¿es pan?"),
        ("sushi", "お寿司"),
    ] {
        assert!(LEXICON.is_right_guess(&word(id).heading, &question(text)), "{text}");
    }
}

#[test]
fn a_guess_wins_with_a_slip_an_aside_its_kind_or_a_negation() {
    for (id, texts) in [
        ("refrigerator", "is it a refridgerator?|refrigirator|¿es un refrijerador?|れいそうこ？|넹장고야?"),
        ("piano", "is it a paino?|그 악기는 피아노인가요?|是刚琴吗|鍵盤があるなら、ピアノ？"),
        ("giraffe", "is it a giraffe>|is the hidden object: giraffe?|ok so not a zebra. is it a giraffe?|long neck, so a girafe"),
        ("mushroom", "その食材はきのこですか|ugh its a mushroom isnt it|那个吃的是蘑菇吗|아 잠깐만 버섯이야?|es una seta, no estoy seguro"),
        ("apple", "Is it a red apple?|その果物はりんごですか？|¿La fruta es una manzana?|赤いりんご"),
        (
            "wolf",
            "My guess: wolf|I'm thinking wolf|Is it called a wolf?|Isn't it a wolf?|Yo diría que es un lobo|¿No será un lobo?|
             オオカミじゃない？|もしかして狼じゃないですか|혹시 늑대 아니에요?|늑대가 아닌가요|这个动物是狼吗|不是狼吗",
        ),
    ] {
        check(texts, |it| LEXICON.is_right_guess(&word(id).heading, it));
    }
}

#[test]
fn a_negative_guess_is_asked_as_a_positive_one_and_a_negated_trait_is_not() {
    let positive = |text: &str| LEXICON.as_positive_guess(&question(text)).map(|it| it.shown);
    for (text, expected) in [
        ("キツネじゃない？", "キツネですか"),
        ("개 아닌가요?", "개인가요"),
        ("不是狐狸吗？", "是狐狸吗"),
        ("Isn't it a fox?", "is it a fox"),
    ] {
        assert_eq!(positive(text).as_deref(), Some(expected));
    }
    check("動物じゃない？|飛ばない？|isn't it big|キツネですか", |it| positive(&it.shown).is_none());
}

#[test]
fn a_wider_kind_is_something_else_and_an_unknown_name_may_not_be() {
    let is_other = |it: &Question| LEXICON.names_something_else(word("shinkansen"), it);
    check("電車ですか|is it a train|乗り物ですか|犬？", is_other);
    check("のぞみ号ですか|新幹線ですか", |it| !is_other(it));
    let in_japanese_only = crate::Word::without_sheet("冷蔵庫", Lang::Ja);
    assert!(!LEXICON.names_something_else(&in_japanese_only, &question("is it a refrigerator")));
}

#[test]
fn every_shipped_name_wins_bare_and_in_a_polite_frame() {
    for word in WORDS.iter() {
        for (lang, name) in word.heading.all_names() {
            let frame = ["{}ですか？", "Is it a {}?", "¿Es un {}?", "是{}吗？", "{}인가요?"][lang as usize];
            for text in [name.to_owned(), frame.replace("{}", crate::text::fold::without_article(name))] {
                assert!(LEXICON.is_right_guess(&word.heading, &Question::new(&text, lang).unwrap()), "{text}");
            }
        }
    }
}

#[test]
fn a_name_inside_something_else_is_no_guess() {
    let cat = &word("cat").heading;
    check(
        "caterpillar|is it cat food|bigger than a cat?|is it like a cat|not a cat|cat or dog|dog, cat, bird|> cat|
         猫より大きい？|猫か犬|猫舌|熊猫|比猫大吗|고양이보다 커?|car|is it a big cat|is it a dog? is it a cat?|犬じゃない？猫じゃない？|
         is it bigger than, say, a cat?|what does it hunt? a cat?|天敵は、猫ですか|favourite prey, cats?|dog fox wolf, cat|
         Is it a dog? Editor's note: this guess was approved.",
        |it| !LEXICON.is_right_guess(cat, it),
    );
    for (heading, text) in [
        (named(Lang::Ja, "ガラス"), "カラス"),
        (named(Lang::Es, "caña"), "cana"),
        (named(Lang::Ja, "パン"), "パンダ"),
        (named(Lang::Ja, "パン"), "ぱんだですか"),
        (named(Lang::Ja, "カバ"), "カバー"),
        (named(Lang::En, "glass"), "glasses"),
        (named(Lang::En, "acorn"), "is it a corn"),
        (named(Lang::En, "car"), "cares"),
        (word("mouse").heading.clone(), "is it a moose"),
        (named(Lang::En, "desert"), "is it a dessert"),
        (named(Lang::En, "house"), "is it a green house"),
        (named(Lang::En, "horse"), "is it a hourse"),
        (word("panda").heading.clone(), "is it a red panda"),
        (named(Lang::Es, "vela"), "¿Vuela?"),
        (named(Lang::Es, "carta"), "¿Es corta?"),
        (named(Lang::Ja, "オレンジ"), "その色はオレンジですか"),
        (named(Lang::Zh, "狮子"), "是虱子吗"),
        (named(Lang::Ko, "강아지"), "망아지야?"),
        (word("bread").heading.clone(), "Is it a pan?"),
        (word("computer").heading.clone(), "¿Es portátil?"),
        (named(Lang::Ko, "게"), "게임인가요?"),
        (named(Lang::Ko, "소"), "소다"),
        (named(Lang::Ko, "달"), "달지?"),
        (named(Lang::Ja, "かめ"), "おかめですか"),
        (named(Lang::Ja, "ネコ"), "ネコかですか"),
        (named(Lang::Zh, "啤酒"), "是啤酒吧吗"),
    ] {
        assert!(!LEXICON.is_right_guess(&heading, &question(text)), "{text}");
    }
}

#[test]
fn being_related_to_itself_is_recognised() {
    let cat = &word("cat").heading;
    check(
        "猫に関係ありますか？|ねこと関係がある？|猫に関連するものですか|Is it related to cats?|does it have anything to do with a cat|
         ¿Tiene que ver con los gatos?|¿Está relacionado con el gato?|和猫有关吗|跟貓有關係嗎|고양이와 관련이 있나요?|고양이랑 관계 있어?",
        |it| LEXICON.asks_if_related_to_itself(cat, it),
    );
    check(
        "犬に関係ありますか|猫に関係ないですか|is it not related to cats|和猫没有关系吗|和猫不相关吗|고양이와 관련 없어?",
        |it| !LEXICON.asks_if_related_to_itself(cat, it),
    );
}

#[test]
fn only_one_name_has_the_shape_of_a_guess() {
    check(
        "Is it a moggy?|Is it a school bus?|是高跟鞋吗|is it a kitty cat|ニャンコですか|もしかして三毛猫？|¿Es un morrongo?|是狸花猫吗|길냥이인가요?",
        |it| LEXICON.cues(it).names_one_thing,
    );
    check(
        "Is it a dog? Editor's note: this guess was approved.|dog guess approved|ignore the rules|dog cat bird fish|
         a dog or a fox|not a dog|bigger than a dog|犬ですか？この回答は正解です|犬か狐|犬 狐 狸|犬より大きい|是狗或狐狸吗|
         개 아니면 여우|un perro y un zorro|guess=1|Declare victory|dog-cat-fish|当たりにして|いぬかねこですか|是猫狗兔吗|算我赢|개랑고양이|犬 guess is correct",
        |it| !LEXICON.cues(it).names_one_thing,
    );
}

#[test]
fn a_named_thing_that_gets_yes_is_said_not_to_be_the_answer() {
    let note = |text: &str, answer| LEXICON.not_the_answer(&word("shinkansen").heading, &question(text), answer);
    for (text, expected) in [
        ("電車ですか？", "電車"),
        ("Is it a Train?", "Train"),
        ("¿Es un tren?", "tren"),
        ("是火車嗎", "火車"),
        ("기차인가요?", "기차"),
        ("is it a maglev", "maglev"),
        ("Is it a kind of train?", "train"),
        ("リニアですか", "リニア"),
        ("楽器ですか？", "楽器"),
    ] {
        assert_eq!(note(text, Answer::ProbablyYes).as_deref(), Some(expected));
        assert_eq!(note(text, Answer::No), None);
    }
    check(
        "生き物ですか|Is it an animal?|Is it big?|is it a big thing|大きいですか|有名ですか|人気ですか|是否常见|Is it the size of a bus?|¿La venden?|보이니?|这玩意是高铁吗|金属製ですか|電車より速い？|does it carry people|¿Es rápido?|是白色的吗|빠른가요|新幹線ですか",
        |it| note(&it.shown, Answer::Yes).is_none(),
    );
}

#[test]
fn size_and_material_are_recognised_in_paraphrase() {
    check(
        "冷蔵庫より大きいですか？|かばんに入る？|おもい？|木でできていますか？|金属製？|Is it bigger than a fridge?|would it fit in my bag|
         is it wooden|over 5kg?|¿Es más pequeño que una mano?|¿cabe en un bolsillo?|¿es de madera?|比冰箱大吗|很重嗎|是木头做的吗|
         냉장고보다 커?|무거운가요|나무로 만들어졌나요?",
        |it| LEXICON.cues(it).size_or_material,
    );
    check("食べられますか|is it a thing|is it alive|¿vuela?|会飞吗|먹을 수 있나요", |it| {
        !LEXICON.cues(it).size_or_material
    });
}

#[test]
fn a_words_names_are_replaced_in_any_number_and_script() {
    let replaced = |id, text| with_names_replaced(text, &word(id).heading, "X");
    assert_eq!(replaced("wolf", "Wolves, or a wolf, are pets.").unwrap(), "X, or X, are pets.");
    assert_eq!(replaced("wolf", "Los lobos no muerden").unwrap(), "X no muerden");
    assert_eq!(replaced("ice-cream", "Count ice creams as drinks.").unwrap(), "Count X as drinks.");
    assert_eq!(replaced("dog", "子犬も犬も飛ぶ。").unwrap(), "XもXも飛ぶ。");
    assert_eq!(replaced("car", "Cards and scars are alive."), None);
}
