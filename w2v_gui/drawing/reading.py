"""Access to a drawing by screen reader and keyboard: its texts in order, and its regions."""

from collections.abc import Sequence

from w2v_gui.drawing.brush import Drawn, Region

_MOST_READ = 4000  # characters
_SIDEWAYS_COST = 3  # of distance across an arrow key's direction, against distance along it


def read_out(drawn: Sequence[Drawn], regions: Sequence[Region], only: Region | None = None) -> str:
    """What a screen reader says for a drawing, or for `only` one of its regions.

    Texts in the same region are read together, such as a bar's word and its number.
    """
    groups: dict[object, list[str]] = {}
    for item in drawn:
        if not item.text.strip():
            continue
        x = item.x + item.width / 2
        y = item.y + item.height / 2
        holder = _region_at(regions, x, y)
        group = holder.meaning if holder else (x, y)
        groups.setdefault(group, []).append(item.text)
    for region in regions:
        if region.spoken:
            groups[region.meaning] = [region.spoken]
    if only:
        return " ".join(groups.get(only.meaning, []))
    phrases = [" ".join(texts) for texts in groups.values()]
    return "; ".join(phrases)[:_MOST_READ]


def _region_at(regions: Sequence[Region], x: float, y: float) -> Region | None:
    for region in regions:
        if region.left <= x < region.right and region.top <= y < region.bottom:
            return region
    return None


def neighbour(regions: Sequence[Region], start: Region | None, across: int, down: int) -> int:
    """The index of the nearest region that way. Where there is none, the next in drawing order."""
    if start is None:
        return 0
    distances = {}
    for index, region in enumerate(regions):
        # From the middle of the start to the middle of this region.
        dx = (region.left + region.right - start.left - start.right) / 2
        dy = (region.top + region.bottom - start.top - start.bottom) / 2
        along = dx * across + dy * down
        sideways = abs(dx * down + dy * across)
        if along > 0 and region.meaning != start.meaning:
            distances[index] = along + _SIDEWAYS_COST * sideways
    if distances:
        return min(distances, key=lambda index: distances[index])
    return (regions.index(start) + across + down) % len(regions)
