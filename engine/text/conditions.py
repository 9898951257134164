"""Choosing documents by conditions such as `party=Democratic` or `document=3-9`."""

import re
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.text.documents import Documents
from engine.text.tokeniser import normalise

NUMBER = "document"  # fields that every document has
TITLE = "title"
WITHHELD = "(withheld)"  # in place of conditions that were left out of a saved study
_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?")


def matching(documents: Documents, conditions: Sequence[str]) -> np.ndarray:
    """Which documents meet the conditions: any of one field's, for every field."""
    by_field: dict[str, np.ndarray] = {}
    for condition in conditions:
        name, value = _parsed(documents, condition)
        meeting = _meeting(documents, name, value)
        by_field[name.lower()] = by_field.get(name.lower(), False) | meeting
    return np.logical_and.reduce([np.ones(len(documents), bool), *by_field.values()])


def field_of(condition: str) -> str:
    return re.split("[=＝]", condition)[0].strip().lower()


def narrowed(earlier: Sequence[str], further: Sequence[str], chosen: Documents) -> tuple[str, ...]:
    """Conditions that choose from the whole text what two filters chose, one after the other."""
    if not (earlier and further):
        return (*earlier, *further)
    # Conditions on one field are alternatives, so those of two filters cannot just be listed.
    if not set(map(field_of, earlier)) & set(map(field_of, further)):
        return (*earlier, *further)
    if chosen.numbers is None:
        raise not_at_hand(earlier)
    return (by_numbers(chosen.numbers),)


def not_at_hand(earlier: Sequence[str]) -> UserError:
    message = tr(
        "This study holds only the documents where {conditions}. To choose them another way, "
        "open the original files."
    )
    return UserError(message.format(conditions="; ".join(earlier)))


def by_numbers(numbers: Sequence[int]) -> str:
    """The condition that chooses these documents, which are in ascending order."""
    runs = np.split(np.asarray(numbers), np.flatnonzero(np.diff(numbers) != 1) + 1)
    ranges = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"{NUMBER}={','.join(ranges)}"


def ranges_in(value: str) -> list[range] | None:
    """The numbers in `3-9, 12`, or None if it is written otherwise."""
    found = [_RANGE.fullmatch(part) for part in re.split("[,，]", value)]
    ranges = [range(int(each[1]), int(each[2] or each[1]) + 1) for each in found if each]
    return ranges if len(ranges) == len(found) and all(ranges) else None


def _parsed(documents: Documents, condition: str) -> tuple[str, str]:
    name, *value = re.split("[=＝]", condition, maxsplit=1)
    if not value:
        message = tr("“{condition}” is no condition. Write FIELD=VALUE, with one of: {fields}.")
        raise UserError(message.format(condition=condition, fields=_field_names(documents)))
    return name.strip(), value[0].strip()


def _field_names(documents: Documents) -> str:
    return ", ".join(dict.fromkeys([*documents.fields, TITLE, NUMBER]))


def _meeting(documents: Documents, name: str, wanted: str) -> np.ndarray:
    columns = {TITLE: documents.titles}
    columns |= {key.lower(): values for key, values in documents.fields.items()}
    if name.lower() == NUMBER and NUMBER not in columns:
        return _numbered(documents, wanted)
    if name.lower() not in columns:
        message = tr("The documents have no field “{field}”. Choose one of: {fields}.")
        raise UserError(message.format(field=name, fields=_field_names(documents)))
    values = columns[name.lower()]
    pattern = normalise(wanted).replace("[", "[[]").replace("?", "[?]")  # only * is special
    fitting = {value for value in set(values) if fnmatchcase(normalise(value), pattern)}
    if not fitting:
        message = tr("No document has {field}={value}. The commonest values are: {values}.")
        common = ", ".join(value[:40] for value, _ in Counter(values).most_common(6))
        raise UserError(message.format(field=name, value=wanted, values=common))
    return np.array([value in fitting for value in values])


def _numbered(documents: Documents, wanted: str) -> np.ndarray:
    numbers = np.asarray(documents.original_numbers())
    ranges = ranges_in(wanted)
    if not ranges or not all(numbers[0] <= each[0] and each[-1] <= numbers[-1] for each in ranges):
        message = tr("The documents are numbered from {first} to {last}. Write a range as 3-9.")
        raise UserError(message.format(first=numbers[0], last=numbers[-1]))
    chosen = np.zeros(len(numbers), bool)
    for each in ranges:
        chosen[numbers.searchsorted(each.start) : numbers.searchsorted(each.stop)] = True
    return chosen
