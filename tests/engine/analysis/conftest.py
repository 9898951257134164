import numpy as np
import pytest


@pytest.fixture(scope="session")
def topics():
    """Documents on four topics, each with thirty words of its own."""
    rng = np.random.default_rng(3)

    def sentence(topic):
        return " ".join(f"{topic}{word}" for word in rng.integers(30, size=8))

    return [". ".join(sentence("abcd"[n % 4]) for _ in range(10)) for n in range(400)]
