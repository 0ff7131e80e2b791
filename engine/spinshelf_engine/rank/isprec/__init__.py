"""ISPREC and ISPREC++ (Jafari, Shams and Haratizadeh, 2021 and 2022)."""
