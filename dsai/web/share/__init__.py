"""`dsai play --share`: one table, and each player at a device of their own. docs/sharing.md describes it."""
