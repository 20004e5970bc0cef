"""All that the lesson 07_icclp.ipynb needs."""
