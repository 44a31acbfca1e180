"""What the window remembers between clicks. None of it is saved, and it starts afresh when a file loads."""

from typing import ClassVar, Self


class WindowState:
    """Subclass it, with a default for each attribute. `get` gives the only instance."""

    outlasts_file: ClassVar[bool] = False  # for work that goes on in the background

    @classmethod
    def get(cls) -> Self:
        if cls not in _states:
            _states[cls] = cls()
        state = _states[cls]
        assert isinstance(state, cls)
        return state


_states: dict[type[WindowState], WindowState] = {}


def _reset(*_: object) -> None:
    for kind in [kind for kind in _states if not kind.outlasts_file]:
        del _states[kind]


HANDLERS = {"load_post": _reset}


def unregister() -> None:
    _states.clear()
