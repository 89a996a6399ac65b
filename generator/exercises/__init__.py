"""A folder for each topic, with a module for each family."""
