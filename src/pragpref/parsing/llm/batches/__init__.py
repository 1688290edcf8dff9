"""The providers' batch APIs: their clients, and what is submitted and collected through them."""
