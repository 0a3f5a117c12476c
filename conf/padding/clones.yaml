name: clones
of: 2  # the place of the copied entry in the true order
closeness: 0.999  # the correlation between a clone's noise and the original's
handicap: 0.05  # how far a clone is behind the original, in noise SDs
