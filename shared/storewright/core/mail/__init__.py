"""Mail about orders, forms' entries and releases: noted as due work, rendered when it is sent."""
