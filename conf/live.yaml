# `deadheat reproduce live`. Change any key on the command line: seeds=10 network.drift=0.5

seeds: 100                  # runs of the main network
scenario_seeds: 30          # runs of each scenario, but never more than `seeds`
seed: 0                     # the first run's seed
threads: null               # all cores

# The configurations are every combination of these four lists.
scopes: [global, per-worker]
targets: [loss, regret, z-score]
spans: [[3], [7], [3, 7], [7, 14, 30]]
autocorrelation: [false, true]

# The drift and all noise levels are in units of the volatility.
network:
  train_epochs: 600
  test_epochs: 200
  regime_length: 25         # mean epochs between switches
  volatility: 0.01          # SD of one epoch's log return
  drift: 1.0                # mean return in an uptrend; minus that in a downtrend
  specialist_noise: 0.3     # SD of a specialist's error in its own regime
  outside_noise: 1.0        # and in the other two
  random_workers: 5
  random_noise: [0.8, 1.4]  # their SDs are evenly spaced over this range
  shared_noise: 0.0         # SD of an error that all workers make together
  period: 7                 # a random worker's log SD follows a cosine of this period,
  amplitude: 0.0            # and this height, each worker in its own phase

# Each scenario repeats the study with the network changed as `changes` says.
scenarios:
  - short_regimes
  - long_regimes
  - weak_trends
  - weak_specialists
  - more_workers
  - shared_errors
  - short_history
  - periodic
changes:
  short_regimes: {regime_length: 8}
  long_regimes: {regime_length: 75}
  weak_trends: {drift: 0.25}
  weak_specialists: {specialist_noise: 0.6}
  more_workers: {random_workers: 10}
  shared_errors: {shared_noise: 0.3}
  short_history: {train_epochs: 150}
  periodic: {amplitude: 1.0}

# Equally good workers and no regimes: nothing can beat the plain average here.
equal_workers: {drift: 0.0, specialist_noise: 1.0, outside_noise: 1.0, random_noise: [1.0, 1.0], amplitude: 0.0}

alpha: 0.05
smallest_effect: 0.02       # the gap in mean log loss worth detecting: 2% of squared error
power: 0.8
