"""What a finished tree gives: predictions, rules, explanations and SQL."""
