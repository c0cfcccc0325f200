"""A frozen dataclass that costs nothing to define.

`@dataclass` compiles half a dozen methods for each class, and a run loads thirty classes of which
it makes only a few objects. Classes that are made by the thousand keep the decorator.
"""

from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from typing import Any, dataclass_transform


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(field,))
class Frozen:
    """Takes keywords only, and is equal only to itself. `fields` and `replace` work on it."""

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # Else one is made from the signature.
        dataclass(cls, init=False, repr=False, eq=False, kw_only=True)

    def __init__(self, **values: Any) -> None:
        for one in fields(self):  # type: ignore[arg-type]
            if one.name in values:
                vars(self)[one.name] = values.pop(one.name)
            elif one.default_factory is not MISSING:
                vars(self)[one.name] = one.default_factory()
            elif one.default is not MISSING:
                vars(self)[one.name] = one.default
            else:
                raise TypeError(f"{type(self).__name__} needs {one.name}")
        if values:
            raise TypeError(f"{type(self).__name__} has no {', '.join(values)}")

    def __setattr__(self, name: str, _: object) -> None:
        raise FrozenInstanceError(f"cannot assign to {name}")
