"""Spaces, texts and studies on disk, and who may open them."""
