"""The Streamlit shell, the shared widgets and the HTTP routes."""
