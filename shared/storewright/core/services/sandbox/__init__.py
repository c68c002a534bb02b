"""Runs tenants' JavaScript. It reaches nothing but the operations that it is handed."""
