import matplotlib

matplotlib.use("Agg")  # on Windows and macOS, each figure would get a window
