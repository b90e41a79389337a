"""Playing games and pairs between engines."""
