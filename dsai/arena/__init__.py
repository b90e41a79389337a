"""Matches and tournaments: schedules, running, statistics, the result folder and reports."""
