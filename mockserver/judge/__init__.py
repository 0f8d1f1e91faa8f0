"""From a conversation to a verdict: tools, phrases, facts and evaluators."""
