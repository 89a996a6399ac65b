"""Every word that a student reads."""
