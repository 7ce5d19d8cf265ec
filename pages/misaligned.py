import streamlit as st

st.title("Misaligned")
