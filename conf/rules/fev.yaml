# fev-bench's leaderboard. The metric is each task's own, unless --metric names another.
baseline: Seasonal Naive
leaked: Chronos-Bolt
clip: [0.01, 100]
missing: baseline
ties_within: 0  # fev counts a difference in the last digit as a win
