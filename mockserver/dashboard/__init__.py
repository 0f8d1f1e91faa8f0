"""The dashboard and the HTML report, which share their templates and load nothing from outside.

`routes` guards the dashboard and maps its URLs to the views in `browsing`, `editing`, `runs` and
`playground`. They see the mock through `site`. An edit is read by `fields`, merged by `forms` and
written by `storing`.
"""
