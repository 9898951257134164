"""The models that can be chosen, and which settings apply to each."""

from collections.abc import Iterable

from engine.models.interface import Model
from engine.models.settings import DECLARATIONS, MODEL_TITLES, Settings
from engine.text.corpus import Corpus

MODELS: dict[str, type[Model]] = {}


def register(model: type[Model]) -> None:
    MODELS[model.key] = model
    MODEL_TITLES[model.key] = model.title


def unregister(model: type[Model]) -> None:
    del MODELS[model.key], MODEL_TITLES[model.key]


def make_model(corpus: Corpus, settings: Settings) -> Model:
    return MODELS[settings.model](corpus, settings)


def traits_of(settings: Settings) -> frozenset[str]:
    return MODELS[settings.model].traits(settings)


def applicable(settings: Settings) -> list[str]:
    """The names of the settings that have an effect. The rest are ignored."""
    traits = traits_of(settings) | {""}
    return [name for name, declared in DECLARATIONS.items() if declared.needs in traits]


def ignored(settings: Settings, given: Iterable[str]) -> list[str]:
    """Those of the given settings that have no effect."""
    used = applicable(settings)
    return [name for name in given if name not in used]
