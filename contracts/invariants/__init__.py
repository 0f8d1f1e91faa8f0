"""What any exchange with a server must satisfy. `check-server` and the proxy both feed it.

An `Observer` is shown each request with its answer, and gives a verdict on the rules that they put
to the test. It sends nothing, and knows only what earlier answers said. A `Scoreboard` adds up.

Nothing here may import the mock's lifecycle table or handlers, or it would share their mistakes.
"""
