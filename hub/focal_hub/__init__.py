"""Model cards, publishing and export."""
