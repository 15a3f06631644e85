"""A few overlapping rules, each worth whole points, and a table from points to risk."""
