"""All that the lesson 11_your_own_graph.ipynb needs."""
