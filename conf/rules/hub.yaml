# A forecast hub's relative skill. Add --baseline to divide it by the baseline's.
missing: pairwise
