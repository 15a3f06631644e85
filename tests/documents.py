"""A value after the round trip through JSON that a stored model makes."""

import json

from c45core.records import adapter, parsed


def through_json(value):
    return parsed(type(value), json.loads(json.dumps(adapter(type(value)).dump_python(value))))
