"""What has been asked of some vectors in the Explore tab."""

from dataclasses import dataclass, field

PCA, TSNE, AXES = "pca", "tsne", "axes"
LIST = 0  # in place of a number of words on the map


@dataclass
class ExploreState:
    """Plain data only, so that it can be saved."""

    query: str = ""
    history: list[str] = field(default_factory=list)
    matrix: str = "V"
    keep_inputs: bool = False
    page: str = "why"  # the card beside the map
    pair: list[str] = field(default_factory=list)  # for Why; empty follows the query
    listed: str = ""  # the word list, as typed
    scored_on: str = ""  # the path of an evaluation set
    layout: str = PCA
    mapped: int = 200
    ends: list[str] = field(default_factory=lambda: [""] * 4)  # left, right, bottom and top
    zoomed: list[float] = field(default_factory=list)  # the map's edges; empty shows it whole
