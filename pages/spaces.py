import streamlit as st

st.title("Spaces")
