"""What the workers do with the rows topic, apart from Faust: align it, route it and rank it."""
