"""Builds assets/demo from public data: `python -m embalign.demo DATA`."""
