"""Questions that range over the whole course."""
