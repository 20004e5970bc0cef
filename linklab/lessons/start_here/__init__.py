"""All that the lesson 00_start_here.ipynb needs."""
