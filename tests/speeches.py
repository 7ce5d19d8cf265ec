"""Made-up speeches whose one difference is known."""

import numpy as np
import pandas as pd

TOPICS = ["river", "money", "school", "army", "farm", "court", "sport", "music"]


def speeches(parties=("Left", "Right"), speakers=14, seed=0):
    """Every sentence keeps to one topic. The first party says "bank" of rivers, and the others of money."""
    rng = np.random.default_rng(seed)

    def sentence(party):
        topic = rng.choice(TOPICS)
        words = [f"{topic}{letter}" for letter in rng.choice(list("abcdefghijklmnopqrst"), 8)]
        if topic == TOPICS[party != parties[0]]:
            words.insert(4, "bank")
        if rng.random() < 0.1:
            words.insert(2, "Norway")
        return "The " + " ".join(words) + "."

    rows = [
        (party, f"{party} member {number}", year, " ".join(sentence(party) for _ in range(40)))
        for party in parties
        for number in range(speakers)
        for year in (1985, 1995, 2005)
    ]
    return pd.DataFrame(rows, columns=["party", "speaker", "year", "text"])
