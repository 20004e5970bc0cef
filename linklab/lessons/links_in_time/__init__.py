"""All that the lesson 15_links_in_time.ipynb needs."""
