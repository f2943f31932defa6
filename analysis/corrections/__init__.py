"""An editor's corrections: to the articles before they count, and to what is listed."""
