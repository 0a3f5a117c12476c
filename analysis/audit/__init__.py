"""How fragile a leaderboard is."""
