"""What a new store starts with: a layout, a kit of sections, and the sites `shop`, `blog` and `business`."""
