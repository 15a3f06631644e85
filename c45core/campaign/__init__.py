"""The target list, its control group, and what the calls achieved."""
