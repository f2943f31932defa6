"""The functions that `hotvent` exports: articles in; snapshots, keywords or a summary out."""
