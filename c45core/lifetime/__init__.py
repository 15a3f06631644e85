"""How long subscribers stay and what they are worth: cohorts, revenue movements and the forecast."""
