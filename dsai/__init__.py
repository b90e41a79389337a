"""An AI engine for Double Solitaire."""
