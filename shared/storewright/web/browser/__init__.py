"""The browser function: opens a store's pages in Chromium."""
