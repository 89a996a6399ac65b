"""The practice web app."""
