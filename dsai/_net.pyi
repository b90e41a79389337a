from typing import Self

SIZE: int
PATHS: tuple[str, ...]

def choose_path(path: str) -> None: ...

class Net:
    def __new__(cls, packed: bytes | None = None) -> Self: ...
    def pack(self) -> bytes: ...
