"""The application: a request, a validation and steps with typed results for each command."""
