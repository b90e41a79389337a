"""Positions, moves, deals and the policies that need no search."""
