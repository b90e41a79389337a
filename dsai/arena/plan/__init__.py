"""What is to be played: an event's settings, its openings, and who meets whom."""
