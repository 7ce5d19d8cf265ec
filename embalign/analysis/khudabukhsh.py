"""The recipe of KhudaBukhsh, Sarkar, Kamlet & Mitchell 2021, "We don't speak the same language".

A rotation on stop words translates one side's most frequent words into the other's, by plain cosine. A word is
misaligned when its best match is another word.
"""

SOURCE_WORDS = 5_000
TARGET_WORDS = 10_000
