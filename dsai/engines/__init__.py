"""The players: one `Engine` interface, and `create_engine` to make one from its spec."""
