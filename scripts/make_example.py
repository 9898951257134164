"""Writes assets/examples/town.txt: sixty years of a made-up council's reports.

Three things are planted. `cloud` moves from the weather to computers. `bank` is a riverside for the
Valley party and a lender for the Market party. And the reports turn from farming to computers.
"""

import random
from pathlib import Path

YEARS = range(1960, 2020)
SENTENCES = 14  # of a report, besides those with a planted word
PLANTED = 3  # sentences with each such word
# For each theme: its nouns, its verbs and its adjectives.
THEMES = {
    "weather": ("rain storm wind sky fog thunder", "darkened soaked chilled", "grey wet cold"),
    "computers": (
        "server network software data screen file",
        "stored linked copied",
        "digital fast online",
    ),
    "river": ("river stream boat bridge reed fish", "flooded crossed washed", "muddy deep shallow"),
    "money": ("loan debt tax price wage account", "paid owed raised", "costly cheap unpaid"),
    "school": (
        "school teacher pupil lesson book exam",
        "taught tested praised",
        "clever eager young",
    ),
    "farming": ("farm barley sheep plough field barn", "fed ploughed fenced", "fertile ripe rural"),
}
FORMS = (
    "The {adjective} {first} {verb} the {second} and the {third}.",
    "Our {first} {verb} a {adjective} {second} near the {third}.",
    "This {second} and the {first} {verb} every {adjective} {third}.",
)


def sentence(rng, theme, planted=None):
    nouns, verbs, adjectives = map(str.split, THEMES[theme])
    chosen = rng.sample(nouns, 3)
    if planted:
        chosen[rng.randrange(3)] = planted
    words = dict(zip(("first", "second", "third"), chosen, strict=True))
    text = rng.choice(FORMS).format(
        verb=rng.choice(verbs), adjective=rng.choice(adjectives), **words
    )
    for vowel in "aeiou":
        text = text.replace(f" a {vowel}", f" an {vowel}")
    return text


def report(rng, year, party):
    late = (year - YEARS[0]) / (len(YEARS) - 1)
    weights = {"computers": 0.2 + 2 * late, "farming": 2.2 - 2 * late}
    themes = rng.choices(list(THEMES), [weights.get(theme, 1) for theme in THEMES], k=SENTENCES)
    sentences = [sentence(rng, theme) for theme in themes]
    for _ in range(PLANTED):
        has_changed = rng.random() < (year - 1985) / 25
        sentences.append(sentence(rng, "computers" if has_changed else "weather", "cloud"))
        sentences.append(sentence(rng, "river" if party == "Valley" else "money", "bank"))
    rng.shuffle(sentences)
    return " ".join(sentences)


def main():
    rng = random.Random(1)
    lines = ["title\tyear\tparty\ttext"]
    for year in YEARS:
        party = "Valley" if year % 2 else "Market"
        lines.append(f"Report of {year}\t{year}\t{party}\t{report(rng, year, party)}")
    path = Path(__file__).parents[1] / "assets" / "examples" / "town.txt"
    path.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    main()
