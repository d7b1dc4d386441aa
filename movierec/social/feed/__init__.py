"""What the members that someone follows have been doing."""
