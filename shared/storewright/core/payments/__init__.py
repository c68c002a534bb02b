"""Taking money and sending it back, through Stripe or the store's own payment service."""
