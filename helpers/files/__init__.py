"""Users' tables and graph files, in and out."""
