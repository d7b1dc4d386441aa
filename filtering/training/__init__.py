"""Reading the site into arrays, training runs, their schedule and their quality check."""
