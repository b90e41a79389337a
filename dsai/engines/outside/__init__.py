"""Engines that users write: programs that speak the protocol, and Python classes."""
