"""The methods of the thesis and of the papers beside it."""
