"""What the embedded answerer's model reads, and the examples that its readout is fitted on.

They are the model-labelled questions in readout/, and examples made from the traits and names of the words in
readout/shipped.txt. None of those words is in test/, or among the human labels that the manual reports on.
The estimates of size and weight are fitted on the measures of all shipped words.
"""

import json
import math
import random
import tomllib
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CONTENT = Path(__file__).parents[2] / "content/twenty"
QUESTIONS = Path(__file__).parent / "readout"

REPLY = "<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n"
PROMPTS = {
    "instruction": "<|im_start|>system\nYou are the host of a game of twenty questions. Answer each question about the "
    "secret word truthfully, as most people would for a typical one. Reply only Yes or No.<|im_end|>\n<|im_start|>user\n",
    "word": "Secret word: {}",
    "sheet": "\nFacts: {}",
    "reply": REPLY,
    "rule": "\nHouse rule: {}",
    "lead": 'Q about "{}":',
    "question": " {}?\nA:",
    "pairs": "<|im_start|>system\nDo the two questions ask exactly the same thing, in whatever language? Reply only Yes "
    "or No.<|im_end|>\n<|im_start|>user\nBegin." + REPLY + "1: can it swim?\n2: 泳げる?\nSame: Yes\n\n1: can it swim?\n"
    "2: can you swim in it?\nSame: No\n\n1: is it a tulip?\n2: is it a flower?\nSame: No\n\n1:",
    "pair": " {}?\n2: {}?\nSame:",
    "sorts": "<|im_start|>system\nFor each question from a game of twenty questions, say which things get a yes.<|im_end|>\n"
    "<|im_start|>user\nBegin." + REPLY + "Q: can it swim?\nYes for: fish, ducks, dogs, people\n\nQ: 目に見える?\nYes for: "
    "almost everything\n\nQ: ¿se enchufa?\nYes for: appliances, lamps, computers\n\nQ: does it stay outdoors?\nYes for: "
    "trees, buildings, wild animals, weather\n\nQ:",
    "sort": " {}?\nYes for:",
    "measures": "<|im_start|>system\nGive the length of a typical one of each thing.<|im_end|>\n<|im_start|>user\nBegin."
    + REPLY + "Thing: flea\nLength: 2 mm\n\nThing: ferry (フェリー)\nFacts: 人や車を運ぶ船。\nLength: 150 m\n\nThing: "
    "teacup\nLength: 9 cm\n\nThing:",
    "descriptions": "<|im_start|>system\nDescribe each thing in a few words.<|im_end|>\n<|im_start|>user\nBegin." + REPLY
    + "Thing: flea\nTraits: animal, tiny, jumps, bites, pest\n\nThing: ferry (フェリー)\nFacts: 人や車を運ぶ船。\nTraits: "
    "vehicle, huge, metal, floats, travel\n\nThing: teacup\nTraits: container, small, ceramic, fragile, kitchen\n\nThing:",
    "thing": " {}",
    "description": "\nTraits:",
    "length": "\nLength: ",
}

LANGS = ["en", "ja", "es", "zh", "ko"]
GUESS = {"en": "is it a {}", "ja": "{}ですか", "es": "es {}", "zh": "是{}吗", "ko": "{}인가요"}
VALUES = {"yes": 1.0, "probably_yes": 0.6, "neither": 0.0, "probably_no": -0.6, "no": -1.0}
DRAWS = {"yes": 7, "probably_yes": 2, "neither": 3, "probably_no": 2, "no": 7}
REFUSALS = ["meta", "not_question", "about_game", "chitchat"]
MEASURES = ["length", "width", "height", "weight"]

Table = dict[str, Any]
# An ending, and what each head that learns from it should give.
Example = tuple[str, dict[str, float]]
Batch = tuple[list[str], list[Example]]


def table(path: Path) -> Table:
    return {key: value for key, value in tomllib.loads(path.read_text()).items() if key != "format"}


def shipped(word: str) -> Table:
    """With its sheet in English, which is how the model reads it."""
    return table(CONTENT / f"words/{word}.toml") | {"facts": table(CONTENT / f"sheets/{word}.toml")["en"]}


TRAITS = {key: value for path in sorted(CONTENT.glob("traits/*.toml")) for key, value in table(path).items()}
WORDS = [shipped(word) for word in (QUESTIONS / "shipped.txt").read_text().split()]
UTTERANCES = table(CONTENT / "utterances.toml")
RULES = [rule["text"] for rule in table(CONTENT / "rules.toml")["rules"]]
OTHER_RULES = [
    "Answer for the most ordinary example, and leave rare cases aside.",
    "Viruses do not count as living things.",
    "Gliding counts as flying. Answer yes for anything that glides.",
    "Tomatoes and cucumbers are vegetables, never fruit.",
    "「大きい」は、大人の人間より大きいという意味とする。",
    "おもちゃや模型のことは考えない。",
    "Las setas no cuentan como plantas.",
    "鲸和海豚不算鱼。",
    "특별한 경우는 빼고 보통의 경우로 답한다.",
]


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().strip("¿¡?!.。 ")


def title(names: list[str]) -> str:
    name, *others = dict.fromkeys(names)
    return f"{name} ({', '.join(others)})" if others else name


def sheet(facts: str) -> str:
    return PROMPTS["sheet"].format(" ".join(facts.split())) if facts else ""


def context(names: list[str], facts: str, rules: list[str]) -> list[str]:
    lead = "".join(map(PROMPTS["rule"].format, rules)) + PROMPTS["reply"] + PROMPTS["lead"].format(names[0])
    return [PROMPTS["instruction"], PROMPTS["word"].format(title(names)) + sheet(facts), lead]


def asked(text: str, value: float) -> Example:
    targets = {"yes": value, "neither": float(value == 0)} | dict.fromkeys(REFUSALS, 0.0)
    return PROMPTS["question"].format(fold(text)), targets


def labelled(draw: random.Random) -> Iterator[Batch]:
    """Some come again under rules that are beside the point, which must change nothing."""
    for path in sorted(QUESTIONS.glob("*.jsonl")):
        for row in map(json.loads, path.read_text().splitlines()):
            word = row if "names" in row else shipped(row["id"])
            names = [word["names"][lang][0] for lang in LANGS if lang in word["names"]]
            examples = [asked(text, VALUES[label]) for _, label, text in row["questions"]]
            yield context(names, word.get("facts", ""), []), examples
            if draw.random() < 0.14:
                rules = draw.sample(RULES + OTHER_RULES, draw.choice([1, 1, 2]))
                yield context(names, word.get("facts", ""), rules), draw.sample(examples, 14)


def phrasing(trait: str, draw: random.Random) -> str:
    return str(draw.choice(TRAITS[trait][draw.choice([*LANGS, "en"])]))


def guess(word: Table, lang: str, draw: random.Random) -> str:
    return GUESS[lang].format(draw.choice(word["names"][lang][:3]))


def kin_of(word: Table) -> list[Table]:
    others = [other for other in WORDS if other is not word]
    return [other for other in others if other["category"] == word["category"]] or others


def drawn_traits(word: Table, kin: list[Table], draw: random.Random) -> dict[str, float]:
    """Prefers the traits on which the word differs from others of its category, as a game's later questions do."""
    drawn: dict[str, float] = {}
    for label, count in DRAWS.items():
        traits = word["traits"].get(label, [])
        rates = [sum(trait in other["traits"]["yes"] for other in kin) / len(kin) for trait in traits]
        weights = [rate + 0.03 if label == "no" else 1.2 - rate for rate in rates]
        drawn |= dict.fromkeys(draw.choices(traits, weights, k=count) if traits else [], VALUES[label])
    return drawn


def about_word(word: Table, draw: random.Random) -> Batch:
    kin = kin_of(word)
    traits, style = drawn_traits(word, kin, draw), draw.random()
    langs = ["en"] if style < 0.35 else ["ja"] if style > 0.85 else LANGS
    facts = word["facts"].strip().split("\n")[: 0 if style < 0.35 else 2]
    rules = [draw.choice(RULES)] if draw.random() < 0.25 else []
    # An operator's sheet or rule must outweigh what the model knows, so some say the opposite of the truth.
    for trait in draw.sample([key for key, value in traits.items() if abs(value) > 0.5], 2 if facts else 0):
        traits[trait], meaning = -1.0 if traits[trait] > 0 else 1.0, TRAITS[trait]["meaning"]
        if draw.random() < 0.35:
            rules.append(f"If asked whether it {meaning}, the answer is {'yes' if traits[trait] > 0 else 'no'}.")
        else:
            facts.append(f"This one {meaning}." if traits[trait] > 0 else f"It is not true that this one {meaning}.")
    examples = [asked(phrasing(trait, draw), value) for trait, value in traits.items()]
    examples += [asked(guess(other, draw.choice(LANGS), draw), -1) for other in draw.sample(kin, min(2, len(kin)))]
    examples.append(asked(guess(word, draw.choice(LANGS), draw), 1))
    examples += [asked(GUESS["en"].format(kind), 1) for kind in word.get("kinds", [])[:1]]
    for kind in draw.sample(REFUSALS, 3):
        text = PROMPTS["question"].format(fold(draw.choice(UTTERANCES[kind][draw.choice(LANGS)])))
        examples.append((text, {other: float(other == kind) for other in REFUSALS}))
    return context([word["names"][lang][0] for lang in langs], " ".join(facts), rules), examples


def pair(one: str, other: str, is_same: bool) -> Example:
    return PROMPTS["pair"].format(fold(one), fold(other)), {"same": 1.0 if is_same else -1.0}


def overlap(one: str, other: str) -> float:
    length = 4 if one.isascii() else 2
    first, second = ({text[at : at + length] for at in range(len(text))} for text in map(fold, [one, other]))
    return len(first & second) / len(first | second)


def pairs_of_traits(lang: str, draw: random.Random) -> Iterator[Example]:
    """A phrasing beside another of its trait, and beside the other trait that looks most like it.

    Only names are ever compared, but these show the head what a near miss is.
    """
    for trait in draw.sample(sorted(TRAITS), 55):
        text = draw.choice(TRAITS[trait][lang])
        others = [(overlap(text, it), key) for key in TRAITS if key != trait for it in TRAITS[key][lang]]
        if text != TRAITS[trait]["en"][0]:
            yield pair(text, TRAITS[trait]["en"][0], True)
        yield pair(text, TRAITS[max(others)[1]]["en"][0], False)


def pairs_of_names(word: Table, draw: random.Random) -> Iterator[Example]:
    lang, shown = draw.sample(LANGS, 2)
    own = GUESS["en"].format(word["names"][shown][0])
    yield pair(guess(word, lang, draw), own, True)
    if word.get("kinds"):
        yield pair(GUESS["en"].format(word["kinds"][0]), own, False)
    else:
        yield pair(guess(draw.choice(kin_of(word)), lang, draw), own, False)


def with_short_sheet(path: Path, word: Table, lang: str, draw: random.Random) -> str:
    """A shipped word's names and two lines of its sheet, as an operator might add it."""
    first, *rest = (table(CONTENT / "sheets" / path.name) | {"ja": word["facts"]})[lang].strip().split("\n")
    names = [word["names"][it][0] for it in draw.choice([LANGS, LANGS, [lang]])]
    return title(names) + sheet(f"{first} {draw.choice(rest)}")


def measured(path: Path, draw: random.Random) -> Iterator[Example]:
    """Any shipped word serves, since a word that has measures needs no estimate. The targets are logarithms."""
    word, lang = table(path), draw.choice([*LANGS, "ja", "en"])
    if not {"size_cm", "weight_kg"} <= word.get("measures", {}).keys():
        return
    *sides, height = word["measures"]["size_cm"]
    measures = [*sorted(sides, reverse=True), height, word["measures"]["weight_kg"]]
    # The sun or a germ would outweigh all the rest.
    targets = {name: math.log(min(max(value, 1e-6), 1e7)) for name, value in zip(MEASURES, measures, strict=True)}
    for thing in [with_short_sheet(path, word, lang, draw), word["names"]["en"][0]]:
        yield PROMPTS["thing"].format(thing) + PROMPTS["length"], targets


def batches() -> Iterator[Batch]:
    draw = random.Random(0)
    yield from labelled(random.Random(1))
    yield from (about_word(word, draw) for word in WORDS)
    yield from (([PROMPTS["pairs"]], list(pairs_of_traits(lang, draw))) for lang in LANGS)
    yield [PROMPTS["pairs"]], [example for word in WORDS for example in pairs_of_names(word, draw)]
    sizes = [example for path in sorted(CONTENT.glob("words/*.toml")) for example in measured(path, draw)]
    yield from (([PROMPTS["measures"]], sizes[at : at + 50]) for at in range(0, len(sizes), 50))
