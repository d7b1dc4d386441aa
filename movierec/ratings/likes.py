"""What stars mean. This imports nothing, so the engines can use it too."""

NEUTRAL_STARS = 3.0  # "Fine". Only a rating above this is a like.
LIKED_STARS = NEUTRAL_STARS + 0.5
LOVED_STARS = 4.0  # From here on, a film is worth passing on to friends.
