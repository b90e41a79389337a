"""The compiled core. Its sources are in ext/, and here are its stubs."""
