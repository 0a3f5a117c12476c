# GIFT-Eval's leaderboard, which also ranks by --metric crps. It lists leaked results, and marks them.
metric: mase
baseline: Seasonal_Naive
leaked: keep
