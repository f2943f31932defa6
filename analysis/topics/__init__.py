"""Listed stories as topics: their lasting ids, figures, descriptions and stages."""
