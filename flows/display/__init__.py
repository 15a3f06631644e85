"""What people read: progress, summaries and errors."""
