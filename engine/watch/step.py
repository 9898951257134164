"""The step that a run is about to take. A finished run shows its last one again, with α = 0."""

from dataclasses import replace

from engine.models.interface import Explanation, Model, Window
from engine.models.traits import Trait
from engine.watch.frame import Pace, Scene, part


@part(Trait.WINDOWS, Pace.LIVELY)
def WINDOW(scene: Scene) -> Window:
    schedule = scene.run.schedule
    if window := schedule.next_window(scene.run.now.cursor):
        return window
    last = schedule.previous_window(schedule.end)
    assert last is not None  # a run has at least one step
    return replace(last, rate=0.0)


@part(Trait.DESCENT, Pace.LIVELY)
def STEP(scene: Scene) -> Explanation:
    return _explain(scene, None)


@part(Trait.DESCENT)
def SHARE(scene: Scene) -> Explanation:
    """The share of the pair in focus, or else the whole step."""
    pair = scene.focus.pair
    if pair is None or pair >= scene[STEP].pairs:
        return scene[STEP]
    return _explain(scene, pair)


def model_of_step(scene: Scene) -> Model:
    """The model that takes the next step, which may be in a later stretch than the cursor."""
    return scene.run.schedule.model(scene[WINDOW].cursor)


def _explain(scene: Scene, pair: int | None) -> Explanation:
    return model_of_step(scene).explain(scene.tables, scene[WINDOW], pair)
