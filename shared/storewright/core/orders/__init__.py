"""What an owner does with orders: finds, ships, refunds and exports them."""
