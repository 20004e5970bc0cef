"""All that the lesson 12_walks_and_embeddings.ipynb needs."""
