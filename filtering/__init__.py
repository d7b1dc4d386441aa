"""Training runs, stored lists and everything else that serves the model to members."""
