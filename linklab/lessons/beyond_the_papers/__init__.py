"""All that the lesson 10_beyond_the_papers.ipynb needs."""
