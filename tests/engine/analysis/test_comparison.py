from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import log_softmax

from engine.analysis.comparison import RunComparer
from engine.analysis.contexts import shared_contexts
from engine.analysis.evidence import pair_in
from engine.base.errors import UserError

TEXT = "the cat drinks milk. the dog drinks water. the cat sleeps. a dog sleeps. a cat met a dog."


def finished(trainer):
    trainer.train()
    return trainer.snapshot()


def pairs_in(text):
    sentences = [sentence.split() for sentence in text.split(".")]
    forward = [pair for words in sentences for pair in pairwise(words)]
    return forward + [pair[::-1] for pair in forward]


def test_shared_contexts_are_those_of_the_text(make_trainer):
    run = finished(make_trainer(TEXT, radius=1, epochs=20))
    contexts = shared_contexts(run, *pair_in(run, "cat", "dog"))
    cat, dog = (Counter(o for c, o in pairs_in(TEXT) if c == word) for word in ("cat", "dog"))
    assert {context.word for context in contexts} == set(cat) & set(dog)
    for context in contexts:
        shares = cat[context.word] / cat.total(), dog[context.word] / dog.total()
        assert context.beside == pytest.approx(shares)
    with pytest.raises(UserError, match="same word"):
        pair_in(run, "cat", "Cat")


def test_the_verdict_on_two_texts_is_the_same_in_either_order(make_trainer):
    texts = TEXT, "a cat drinks water. the dog met the cat. the dog sleeps. a dog drinks milk."
    a, b = (finished(make_trainer(text, radius=1, epochs=30)) for text in texts)
    there = RunComparer(a).compare(b, "cat")
    back = RunComparer(b).compare(a, "cat")[::-1]
    assert [side.common[1][-1] for side in there] == [side.common[1][-1] for side in back]


def test_the_common_measure(make_trainer):
    runs = [
        finished(make_trainer(TEXT, radius=1, epochs=30, objective=objective))
        for objective in ("softmax", "negative")
    ]
    words = runs[0].corpus.words
    centres, outside = np.array([[*map(words.index, pair)] for pair in pairs_in(TEXT)]).T
    log_noise = 0.75 * np.log(runs[0].corpus.counts)
    for side, shift in zip(
        RunComparer(runs[0]).compare(runs[1], "cat"), (0, log_noise), strict=True
    ):
        log_y_hat = log_softmax(
            side.run.now.tables["V"] @ side.run.now.tables["U"].T + shift, axis=1
        )
        assert side.common[1][-1] == pytest.approx(-log_y_hat[centres, outside].mean())
        assert side.likeliest[0][1] == pytest.approx(np.exp(log_y_hat[words.index("cat")].max()))
