"""What a term weighs, how far it has burst, and what it is called."""
