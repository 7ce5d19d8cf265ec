import streamlit as st

st.title("Groups")
