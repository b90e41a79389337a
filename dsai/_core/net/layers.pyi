from typing import Self

SIZE: int

class Net:
    def __new__(cls, packed: bytes | None = None) -> Self: ...
    def pack(self) -> bytes: ...
