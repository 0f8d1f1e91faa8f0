"""Standing between a client and a real server, and holding both to the contract.

`relay` passes the bytes on, and shows each exchange to a `Referee`. The referee decodes it
(`decoding`), and judges the request itself. It leaves the order of requests to the mock's own
`ClientAuditor`, and the answer to `answers`. A `Recorder` turns the user's lines into a dataset.
"""
