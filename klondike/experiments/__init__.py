"""Many games at once: comparing strategies, solving in bulk, and the statistics and plots."""
