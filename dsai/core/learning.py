"""The core's part for training and the learning environments, which the static site leaves out."""

from dsai._core.learning import batch, fitting

__all__ = ["batch", "fitting"]
