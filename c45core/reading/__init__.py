"""From files, workbooks and databases to typed cells."""
