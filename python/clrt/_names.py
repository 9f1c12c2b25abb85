"""The names of a join's columns."""

from collections import Counter
from collections.abc import Iterator, KeysView, Sequence
from itertools import count
from typing import Any

from clrt._errors import InvalidArgument

_MOST_SUFFIXES = 4


def _listed(names: Any) -> list[Any]:
    if hasattr(names, "tolist"):  # a pandas Index, or a NumPy array
        names = names.tolist()
    several = isinstance(names, Sequence | KeysView) and not isinstance(names, str | bytes)
    return list(names) if several else [names]


def key_names(on: Any, left_on: Any, right_on: Any) -> tuple[list[Any], list[Any]]:
    """The key columns of each side."""
    if on is not None and left_on is None and right_on is None:
        left_on = right_on = on
    elif on is not None or left_on is None or right_on is None:
        raise InvalidArgument("give either on, or both left_on and right_on")
    left, right = _listed(left_on), _listed(right_on)
    if len(left) != len(right):
        raise InvalidArgument(f"left_on has {len(left)} names, and right_on has {len(right)}")
    if not left:
        raise InvalidArgument("a key needs at least one column")
    return left, right


def require_columns(side: str, columns: list[Any], names: list[Any]) -> None:
    """Each name must be that of exactly one column."""
    counts = Counter(columns)
    for name in names:
        try:
            found = counts[name]
        except TypeError:  # such as an expression, or a list in a list
            raise KeyError(f"give each column by name, not as {name!r}") from None
        if found == 0:
            raise KeyError(f"{side} has no column {name!r}, only {columns}")
        if found > 1:
            raise InvalidArgument(f"{side} has more than one column named {name!r}")


def indicator_name(indicator: Any, names: list[str]) -> list[str]:
    """The name that it adds to these, if any."""
    if not isinstance(indicator, bool | str):
        raise TypeError(f"indicator is {indicator!r}, but must be True, False or a name")
    if indicator is False:
        return []
    name = "_merge" if indicator is True else indicator
    if name in names:
        raise InvalidArgument(f"the result already has a column {name!r}; give indicator a name")
    return [name]


def places_of(columns: Any, names: list[str], added: list[str]) -> list[int]:
    """Where each of `columns` is among `names + added`. Those added are never left out."""
    names = names + added
    if columns is None:
        return list(range(len(names)))
    wanted = _listed(columns)
    require_columns("the result", names, wanted)
    wanted += [name for name in added if name not in wanted]
    if not wanted:
        raise InvalidArgument("columns is empty, but a table needs one")
    places = {name: place for place, name in enumerate(names)}
    return [places[name] for name in wanted]


def _comparable(name: str) -> str:
    return name.strip().lower()


def _suffixes(suffix: str) -> Iterator[str]:
    for number in count(1):
        yield suffix * number if number <= _MOST_SUFFIXES else f"{suffix}_{number}"


def without_clashes(left: list[str], right: list[str], suffix: str) -> list[str]:
    """Renames only the right names that clash, and never to a name that either side has."""
    if not isinstance(suffix, str):
        raise TypeError(f"suffix is {suffix!r}, but must be one string, for the right names")
    if not suffix.strip():
        raise InvalidArgument(f"suffix is {suffix!r}, which would not tell two names apart")
    left_names = set(map(_comparable, left))
    taken = left_names | set(map(_comparable, right))
    untried: dict[str, Iterator[str]] = {}  # a repeated name goes on where the last one stopped
    names = []
    for name in right:
        if _comparable(name) in left_names:
            suffixes = untried.setdefault(name.lstrip().lower(), _suffixes(suffix))
            name += next(end for end in suffixes if _comparable(name + end) not in taken)
            taken.add(_comparable(name))
        names.append(name)
    return names
