"""Runs tasks in other processes, here or on a Dask cluster."""
