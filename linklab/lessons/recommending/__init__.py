"""All that the lesson 14_recommending.ipynb needs."""
