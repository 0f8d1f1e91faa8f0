from .catalog import derived_id as derived_id
