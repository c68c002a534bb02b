"""Mail about orders and forms' entries: noted as due work, rendered when it is sent."""
