"""A drawing without eyes or a mouse: its texts in reading order, and its regions by arrow keys."""

from collections.abc import Sequence

from w2v_gui.drawing.brush import Drawn, Region

_MOST_READ = 4000  # characters


def read_out(drawn: Sequence[Drawn], regions: Sequence[Region], only: Region | None = None) -> str:
    """Texts in the same region are read together, such as a bar's word and its number."""
    groups: dict[object, list[str]] = {}
    for text, x, y, width, height, _ in drawn:
        x, y = x + width / 2, y + height / 2
        holder = next((r for r in regions if r.left <= x < r.right and r.top <= y < r.bottom), None)
        if text.strip():
            groups.setdefault(holder.meaning if holder else (x, y), []).append(text)
    for region in regions:
        if region.spoken:
            groups[region.meaning] = [region.spoken]
    if only:
        return " ".join(groups.get(only.meaning, []))
    return "; ".join(" ".join(texts) for texts in groups.values())[:_MOST_READ]


def neighbour(regions: Sequence[Region], start: Region | None, across: int, down: int) -> int:
    """The index of the nearest region that way. Where there is none, the next in drawing order."""
    if start is None:
        return 0
    ahead = []
    for index, region in enumerate(regions):
        dx = (region.left + region.right - start.left - start.right) / 2
        dy = (region.top + region.bottom - start.top - start.bottom) / 2
        along = dx * across + dy * down
        aside = abs(dx * down + dy * across)
        if along > 0 and region.meaning != start.meaning:
            ahead.append((along + 3 * aside, index))
    return min(ahead)[1] if ahead else (regions.index(start) + across + down) % len(regions)
