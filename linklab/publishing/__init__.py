"""The lessons for readers without a kernel, and the check on the figures that they quote."""
