"""The weekly note, by e-mail or as a private feed."""
