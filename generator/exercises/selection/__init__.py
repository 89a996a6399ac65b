"""Selection methods that refit what they have chosen."""
