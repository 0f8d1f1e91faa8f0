from .workspace import findings_by_run as findings_by_run
from .workspace import findings_of as findings_of
