"""All that the lesson 08_matrix_alignment.ipynb needs."""
