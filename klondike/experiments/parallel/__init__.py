"""Sharing many deals among threads, processes or a cluster."""
