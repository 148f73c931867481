"""What the product fetches itself, and HTTP exchanges as plain values."""
