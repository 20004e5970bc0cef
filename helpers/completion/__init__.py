"""`complete`: choosing a method, testing it and explaining its answers."""
