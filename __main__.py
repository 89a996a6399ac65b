"""`python -m boostdrill`."""

from boostdrill.cli import main

if __name__ == "__main__":
    main()
