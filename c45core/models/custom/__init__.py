"""Custom models: a user's own estimators as members of the blend."""
