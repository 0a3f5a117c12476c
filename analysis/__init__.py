"""Tables of errors, their tallies, and the procedures that judge them."""
