"""Whole games of scored strategies."""
