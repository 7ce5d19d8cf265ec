import streamlit as st

st.title("Texts")
