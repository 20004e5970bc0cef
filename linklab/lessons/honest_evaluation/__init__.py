"""All that the lesson 06_honest_evaluation.ipynb needs."""
