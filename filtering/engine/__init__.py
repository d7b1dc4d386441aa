"""The models: NumPy and SciPy in, arrays out, no Django."""
