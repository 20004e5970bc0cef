"""All that the lesson 05_scoring_links.ipynb needs."""
