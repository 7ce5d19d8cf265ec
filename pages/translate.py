import streamlit as st

st.title("Translate")
