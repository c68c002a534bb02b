"""An order's invoice and mails."""
