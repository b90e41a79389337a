"""Why a move is good or bad, in one sentence. A new kind of reason is a function in `kinds`."""
