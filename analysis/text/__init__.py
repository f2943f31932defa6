"""From text to terms: folding, segmentation and what is known of each word."""
