"""How fast dsai is, alone and beside its peers. docs/performance.md gives the methods."""
