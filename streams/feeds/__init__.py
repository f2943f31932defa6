"""Articles from RSS, Atom and JSON Feed."""
