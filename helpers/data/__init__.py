"""Where graphs come from: the generator and the named data sets."""
