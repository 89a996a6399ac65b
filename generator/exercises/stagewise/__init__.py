"""Stagewise fitting of linear learners under squared loss."""
