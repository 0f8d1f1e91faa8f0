"""The control API: what the pytest fixture can do, for clients in any language."""
