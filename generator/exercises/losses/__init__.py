"""Losses other than the squared one."""
