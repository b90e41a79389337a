from typing import Self, final

from dsai._core.search.base import Search

@final
class Best(Search):
    def __new__(cls) -> Self: ...
