"""The keywords of one text: weighted words, and the phrases that they form."""
