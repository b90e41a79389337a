from dsai._search import Search

class Mcts(Search):
    def __init__(self, playout: int = ...) -> None: ...
