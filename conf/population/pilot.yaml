kind: pilot
name: pilot
file: null  # a table that `deadheat compare` can read
best: null  # the column that plays the best entry; by default each takes its turn at random
reading:  # as the flags of `deadheat compare`; add others with +population.reading.KEY=VALUE
  metric: null
  missing: null
  higher_is_better: false
