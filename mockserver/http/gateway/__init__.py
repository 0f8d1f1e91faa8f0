"""What every request to the contract's routes goes through, whichever its platform."""
