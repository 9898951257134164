"""What counts as a word, and as the end of a sentence, within a piece of text between spaces."""

import unicodedata

import regex

END = ""  # stands for the end of a sentence in a list of words

_SPELLING = str.maketrans("’‘ʼ＇", "''''", "\u00ad\u2060\ufeff\u200e\u200f\ufe0e\ufe0f")
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*"
_TITLES = "mr|mrs|ms|messrs|mme|mlle|dr|prof|rev|st|mt|capt|col|gen|lt|sgt|jr|sr|vs|cf"
_TOKEN = regex.compile(
    rf"""
      -[lr][rsc]b-                                   # a bracket, as treebanks write it
    | (?P<word>
          </?\w+> | &[a-z]+;                         # <unk>, </s>, &amp;
        | (?:[\p{{Lu}}\p{{Ll}}]\.){{2,}}             # U.S., e.g.
      )
    | (?P<word>{_TITLES}) \.                         # this full stop ends nothing
    | (?<![\w']) (?P<word>(?-i:[^\P{{Lu}}I])) \.     # nor does an initial's
    | (?P<word>
          {_LETTERS}
          (?: (?: _*['\u200c\u200d_] | (?<=\d)[.,](?=\d) ) {_LETTERS} )*  # don't, new_york, 3.14
      )
    | (?P<end> [.!?…]+ (?![\p{{L}}\p{{N}},;]) | [!?。！？｡．।॥؟۔] )
    """,
    regex.VERBOSE | regex.IGNORECASE,
)


def normalise(text: str, fold_case: bool = True) -> str:
    """The one spelling under which a word is counted."""
    if text.isascii():
        return text.lower() if fold_case else text
    text = text.translate(_SPELLING)
    if fold_case:
        text = text.lower().replace("i\u0307", "i")  # Python lowers İ to i and a combining dot
    return unicodedata.normalize("NFC", text)


def words_in(piece: str, fold_case: bool = True) -> list[str]:
    """The words of `piece`, with END wherever a sentence ends."""
    found = _TOKEN.findall(normalise(piece, fold_case=False))
    return [normalise(word.replace("_'", "'"), fold_case) for word, end in found if word or end]
