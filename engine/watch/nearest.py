"""The words nearest to the one in focus, as the vectors stand."""

from engine.base.errors import UserError
from engine.vectors.query import Answer, ask
from engine.watch.frame import Pace, Scene, part


@part(pace=Pace.SLOW, key=lambda scene: scene.focus.query)
def NEAREST(scene: Scene) -> Answer | str:
    """The answer, or why there is none."""
    if not scene.focus.query.strip():
        return ""
    try:
        return ask(scene.run.vectors, scene.focus.query)
    except UserError as error:
        return str(error)
