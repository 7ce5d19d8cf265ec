import streamlit as st

st.title("Word")
