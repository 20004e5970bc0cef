"""All that the lesson 03_attributes_or_neighbours.ipynb needs."""
