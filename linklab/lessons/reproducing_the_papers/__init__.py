"""All that the lesson 09_reproducing_the_papers.ipynb needs."""
