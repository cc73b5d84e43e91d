from collections.abc import Callable
from typing import Any

VERSION: str
BACKEND: str
OPERATIONS: dict[str, tuple[str, tuple[int, int, int, int]]]
REPLAY_UNIFORM: int

def status_message(status: int, /) -> str: ...

# The function of each name in OPERATIONS.
def __getattr__(name: str) -> Callable[..., Any]: ...
