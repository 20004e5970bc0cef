"""All that the lesson 02_the_generator.ipynb needs."""
