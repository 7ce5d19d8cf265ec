import streamlit as st

st.title("Axes")
