"""All that the lesson 04_iterative_classification.ipynb needs."""
