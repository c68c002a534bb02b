"""What every tool is made from: its declaration, and the one way to run it."""
