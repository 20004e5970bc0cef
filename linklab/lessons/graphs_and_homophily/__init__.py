"""All that the lesson 01_graphs_and_homophily.ipynb needs."""
