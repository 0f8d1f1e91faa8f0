"""The mock: datasets, the simulated customer, and both platforms served from openapi.yaml."""
