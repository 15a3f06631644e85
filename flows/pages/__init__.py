"""The analyst's pages under `churn serve`. They show a workspace, and change nothing."""
