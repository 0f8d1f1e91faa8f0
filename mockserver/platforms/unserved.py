from . import is_unserved as is_unserved
