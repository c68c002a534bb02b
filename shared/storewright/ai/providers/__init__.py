"""One driver per wire format, the model catalogue and prices."""
