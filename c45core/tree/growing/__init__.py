"""Growing a tree a level at a time, by SQL on encoded cases."""
