"""The kit that holds clients and servers to the contract."""
