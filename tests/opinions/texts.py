import random

PRAISE = "A wonderful, moving film with superb performances."
COMPLAINT = "What a boring, badly written waste of two hours."
PLOT = (
    "A young farmer leaves his village to find his missing sister. He joins a band of smugglers, "
    "who take him across the border. There he learns that his father is alive, and that she has "
    "married the governor who ordered the family's arrest."
)


def site_slang(seed):
    """Texts and stars from a site whose praise and blame are words that the model finds neutral."""
    draw = random.Random(seed)
    return [
        (f"I think this movie is {draw.choice(words)}, really {draw.choice(words)}.", stars)
        for words, stars in [(["toast", "cooking", "soup"], 5), (["mid", "content", "homework"], 1)]
        * 12
    ]
