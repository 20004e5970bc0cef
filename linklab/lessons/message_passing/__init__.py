"""All that the lesson 13_message_passing.ipynb needs."""
