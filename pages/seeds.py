import streamlit as st

st.title("Seeds")
