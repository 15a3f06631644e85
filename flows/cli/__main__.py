"""`python -m flows.cli` is `churn`."""

from flows.cli.entry import main

if __name__ == "__main__":
    main()
