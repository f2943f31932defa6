"""Texts as sparse vectors, and the clustering of such vectors. It knows nothing of streams."""
